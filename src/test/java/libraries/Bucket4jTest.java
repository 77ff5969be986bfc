package libraries;

import static dev.txprops.sim.Fault.CLOCK_SKEW;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LOST_SQL_CONNECTION;
import static libraries.Verdicts.breaks;
import static libraries.Verdicts.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import io.github.bucket4j.BucketConfiguration;
import io.github.bucket4j.distributed.proxy.ProxyManager;
import io.github.bucket4j.postgresql.Bucket4jPostgreSQL;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Bucket4j on PostgreSQL: do three servers ever get more than two tokens from a bucket of two an hour? */
@Tag("full")
class Bucket4jTest {
    private static final BucketConfiguration TWO_AN_HOUR = BucketConfiguration.builder()
            .addLimit(limit -> limit.capacity(2).refillIntervally(2, Duration.ofHours(1)))
            .build();
    private static final Scenario<?> ROW_LOCK = limit(
            database -> Bucket4jPostgreSQL.selectForUpdateBasedBuilder(database).build());
    private static final Scenario<?> ADVISORY_LOCK = limit(
            database -> Bucket4jPostgreSQL.advisoryLockBasedBuilder(database).build());

    private static Scenario<?> limit(Function<DataSource, ProxyManager<Long>> buckets) {
        return Scenario.of("bucket4j/limit", world -> {
            Database database =
                    world.node("postgres").postgres("CREATE TABLE bucket (id bigint PRIMARY KEY, state bytea)");
            History<String> granted = world.history("granted");
            for (String server : List.of("east", "west", "north")) {
                world.actor(server, () -> {
                    if (buckets.apply(database).getProxy(1L, () -> TWO_AN_HOUR).tryConsume(1)) {
                        granted.add(server);
                    }
                });
            }
            world.always("no limit overrun", () -> assertThat(granted.entries()).hasSizeLessThanOrEqualTo(2));
            world.sometimes("both tokens are granted", () -> granted.entries().size() == 2);
        });
    }

    @Test
    void theRowLockHolds() {
        holds(ROW_LOCK.withFaults(LOST_SQL_CONNECTION, CRASH));
    }

    @Test
    void theAdvisoryLockHolds() {
        holds(ADVISORY_LOCK.withFaults(LOST_SQL_CONNECTION, CRASH));
    }

    @Test
    void aClockThatIsAheadRefillsTheBucket() {
        assertThat(breaks(ROW_LOCK.withFaults(CLOCK_SKEW))).contains("no limit overrun", "clock");
    }
}

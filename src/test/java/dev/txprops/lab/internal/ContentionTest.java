package dev.txprops.lab.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.txprops.lab.internal.Contention.Row;
import dev.txprops.lab.internal.Contention.Scheme;
import dev.txprops.lab.internal.Contention.Setup;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContentionTest {
    @Test
    void withoutItsConflictCheckWatchOverrunsTheLimit() {
        TickModel unchecked = new TickModel(Setup.DEFAULT) {
            @Override
            boolean isConflict(long writesSinceWatch) {
                return false;
            }
        };

        assertThat(unchecked.run().overruns()).isPositive();
        assertThat(Contention.run(Setup.DEFAULT).overruns()).isZero();
    }

    @Test
    void theStandardTablesGiveTheDerivedFigures() {
        Contention.Tables tables = Contention.standardTables();

        assertThat(tables.byClients().stream().mapToDouble(Row::retriesPerJob).toArray())
                .containsExactly(new double[] {0, 0, 0.3625, 0.990, 2.293}, within(0.0005));
        assertThat(tables.byScheme()).extracting(Row::overruns).containsExactly(86L, 0L, 0L);
        assertThat(tables.byBlock().stream().mapToDouble(Row::blockShare).toArray())
                .containsExactly(new double[] {0, 15.18, 35.34, 56.17, 73.35}, within(0.005));
        assertThat(tables.byBlock()).extracting(Row::blockBound).containsExactly(0L, 15L, 45L, 105L, 225L);
    }

    @Test
    void aCrowdIsServedToTheLastJob() {
        Row row = Contention.run(Setup.DEFAULT.with(Scheme.WATCH, 320, 4));

        assertThat(row.overruns()).isZero();
        assertThat(row.ticks()).isGreaterThanOrEqualTo(3 * (320 * 30 + row.conflicts()));
    }

    @Test
    void theReadyClientsStayInOrderBeyondOneWord() {
        RankedSet ready = new RankedSet(200);
        List.of(199, 64, 0, 63, 130, 128).forEach(ready::add);
        ready.remove(128);

        assertThat(IntStream.range(0, ready.size()).map(ready::get)).containsExactly(0, 63, 64, 130, 199);
    }
}

package dev.txprops.report.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Finding;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.History;
import dev.txprops.sim.Redis;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;

/** What a story adds to its steps, so that it shows what its verdict speaks of. */
class NarratorTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "watch/expired-lease | PAUSE: client-1 stalls while",
                "two-phase/timeout-abort | PAUSE: coordinator stalls while",
                "two-phase/timeout-abort | [timeout] votes: loan-1 = no (was yes)",
                "saga/volatile-log | (clerk-1 runs on orchestrator and dies with it",
                "two-phase/volatile-prepare | (the open transaction of step 4 rolls back)",
                "two-phase/sequential | (membership is about to reply: false)",
                "saga/volatile-log | the restart starts [recovery]",
                "saga/dual-write | the end: nobody has anything left to do",
                "watch/blind-resend | (client-2 takes no step)"
            })
    void aStorySays(String scenario, String phrase) {
        assertThat(Story.of(Findings.released(scenario)).replaceAll("\\s+", " "))
                .contains(phrase);
    }

    @ParameterizedTest
    @EnumSource(names = {"OUTAGE", "PARTITION"})
    void theAttemptsThatALongFaultDefeatsAreOneLineAndOneSpan(Fault fault) {
        Finding finding = Findings.found(Scenario.of("test/gives-up", world -> {
            Runnable bank = world.node("bank").withFaults(fault).serve(Runnable.class, () -> () -> {});
            History<String> failures = world.history("ann gives up");
            world.actor("ann", () -> {
                for (int attempt = 1; attempt <= 20; attempt++) {
                    try {
                        bank.run();
                        return;
                    } catch (OutcomeUnknown silence) {
                        world.clock().sleep(Duration.ofMillis(10L * attempt));
                    }
                }
                failures.add("for good");
            });
            world.always("ann gets through", () -> failures.entries().isEmpty());
        }));

        assertThat(Story.of(finding)).containsPattern("repeat 1\\d more times");
        assertThat(Story.of(finding).lines()).hasSizeLessThan(25);
        assertThat(bars(finding))
                .filteredOn(bar -> bar.style().equals("away"))
                .isNotEmpty()
                .allMatch(bar -> bar.to() - bar.from() > 35);
    }

    @Test
    void aRequestShowsWhatItReturns() {
        record Receipt(int cents) {}
        Finding finding = Findings.found(Scenario.of("test/returns", world -> {
            world.node("shop").request("ann", () -> new Receipt(90));
            world.eventually("never", () -> false);
        }));

        assertThat(Story.of(finding)).contains("ann returns Receipt[cents=90]");
    }

    @Test
    @Tag("full")
    void aStatementThatWaitsSaysForWhomAndWhereItGoesOn() {
        Finding finding = Findings.found(Scenario.of("test/lock-order", world -> {
            Database bank =
                    world.node("bank").postgres("CREATE TABLE t (id int, n int); INSERT INTO t VALUES (1, 0), (2, 0);");
            world.actor("ann", () -> bump(bank, 1, 2));
            world.actor("bob", () -> bump(bank, 2, 1));
            world.eventually(
                    "both get through",
                    () -> bank.rows("SELECT * FROM t WHERE n = 2").size() == 2);
        }));

        assertThat(Story.of(finding))
                .containsPattern("=> waits for (ann|bob)")
                .containsPattern("step \\d goes on: UPDATE t");
        assertThat(bars(finding))
                .anyMatch(bar -> bar.style().equals("blocked") && bar.label().startsWith("waits for"));
    }

    @Test
    @Tag("full")
    void aTransactionInsideAnotherShowsWhatItRead() {
        assertThat(Story.of(Findings.replayed(Reports.GALLERY.resolve("postgres-lost-update.json"))))
                .contains("SELECT lent FROM branches ... => (0); then branches:");
    }

    @Test
    @Tag("full")
    void aScriptShowsItsEffectAndAPageShowsKeysOfEveryType() {
        Finding finding = Findings.found(Scenario.of("test/types", world -> {
            Redis redis = world.redis("redis");
            world.actor("ann", () -> {
                try (Jedis jedis = new Jedis(redis::socket)) {
                    jedis.eval("return redis.call('SET', 'name', 'ann')");
                    jedis.hset("hash", "field", "<b>");
                    jedis.rpush("list", "first", "second");
                    jedis.sadd("set", "member");
                    jedis.zadd("zset", 1.5, "scored");
                    jedis.xadd("stream", StreamEntryID.NEW_ENTRY, Map.of("event", "sold"));
                }
            });
            world.eventually("never", () -> false);
        }));

        assertThat(Story.of(finding)).contains("(the script changes keys: name = ann)");
        assertThat(Page.forGallery(finding)
                        .lines()
                        .filter(line -> line.startsWith("<tr data-from"))
                        .toList())
                .hasSize(6)
                .asString()
                .contains("ann", "&lt;b&gt;", "second", "member", "scored", "sold");
    }

    private static void bump(Database bank, int first, int second) {
        try {
            Sql.on(bank).atomically(tx -> {
                tx.update("UPDATE t SET n = n + 1 WHERE id = ?", first);
                tx.update("UPDATE t SET n = n + 1 WHERE id = ?", second);
            });
        } catch (IllegalStateException deadlock) {
            // The victim gives up, and the other goes on.
        }
    }

    private static List<Diagram.Bar> bars(Finding finding) {
        return new Diagram(finding.trace(), new Narrator(finding.trace())).bars();
    }
}

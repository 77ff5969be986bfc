package dev.txprops.report.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Finding;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CruxTest {
    @ParameterizedTest
    @CsvSource({
        "two-phase/timeout-abort, DurableParticipant.prepare, TimeoutAbort.run, come before",
        "two-phase/eager-recovery, EagerRecovery.run, Coordinator.decide, come before",
        "two-phase/reused-id, DurableParticipant.prepare, DurableParticipant.abort, come before",
        "two-phase/unlogged-decision, Coordinator.announce, '', come before",
        "saga/late-action, LateAction.undo, LedgerAction.enter, come before",
        "saga/double-refund, LedgerAction.enter, LedgerAction.enter, invariant reads"
    })
    void theMarksFallOnTheStepsThatTheLessonSpeaksOf(String scenario, String first, String second, String reason) {
        Crux crux = cruxOf(Findings.released(scenario));

        assertThat(crux.marks()).extracting(Crux.Mark::method).containsExactly(first, second);
        assertThat(crux.reason()).contains(reason);
    }

    @Test
    void aLostUpdateIsMarkedAtTheReadAndTheWriteThatMakesItStale() {
        Finding finding = Findings.found(Scenario.of("test/lost-update", world -> {
            Database bank = world.node("bank").database("CREATE TABLE till (cash INT); INSERT INTO till VALUES (0);");
            world.actor("ann", () -> write(bank, read(bank) + 1));
            world.actor("bob", () -> write(bank, read(bank) + 1));
            world.eventually("both count", () -> read(bank) == 2);
        }));

        assertThat(cruxOf(finding).marks())
                .extracting(Crux.Mark::method)
                .containsExactly("CruxTest.read", "CruxTest.write");
        assertThat(Story.of(finding)).containsPattern("step \\d, in CruxTest.read \\(CruxTest.java:\\d+\\)");
    }

    @Test
    void aHelperThatRunsEveryStatementGivesWayToItsCaller() {
        Finding finding = Findings.found(Scenario.of("test/helper", world -> {
            Database bank = world.node("bank").database("CREATE TABLE till (cash INT);");
            world.actor("ann", () -> reopen(bank));
            world.always(
                    "the till is empty", () -> bank.rows("SELECT * FROM till").isEmpty());
        }));

        assertThat(cruxOf(finding).marks()).extracting(Crux.Mark::method).containsExactly("CruxTest.reopen");
    }

    private static void reopen(Database bank) {
        run(bank, "DELETE FROM till");
        run(bank, "INSERT INTO till VALUES (5)");
    }

    private static void run(Database bank, String statement) {
        Sql.on(bank).update(statement);
    }

    private static int read(Database bank) {
        return Integer.parseInt(Sql.on(bank).column("SELECT cash FROM till").get(0));
    }

    private static void write(Database bank, int cash) {
        Sql.on(bank).update("UPDATE till SET cash = ?", cash);
    }

    private static Crux cruxOf(Finding finding) {
        return Crux.of(finding, new Narrator(finding.trace()));
    }
}

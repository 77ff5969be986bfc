package properties;

import static dev.txprops.catalogue.watch.WatchInvariants.COUNTER_EQUALS_TOLD;
import static dev.txprops.catalogue.watch.WatchInvariants.EVERY_JOB_ENDS;
import static dev.txprops.catalogue.watch.WatchInvariants.NO_COUNTER_BELOW_ZERO;
import static dev.txprops.catalogue.watch.WatchInvariants.NO_LIMIT_OVERRUN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.WatchInvariants;
import dev.txprops.catalogue.watch.WatchScenarios;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.Search;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Under WATCH, no branch ever has more open loans than its limit.
 *
 * <p>Each {@link Run} is a generated {@link Shift} (2-6 clients with 1-5 borrows or returns each, 1-3 branches, a limit
 * of 1-4), an interleaving of their commands, and up to three faults: a crash, a lost connection, a pause that outlasts
 * a lease. {@link WatchInvariants} has each invariant in a few lines.
 */
class NoLimitOverrunProperties {
    /** After every command, every counter is at most the limit. */
    @Property
    void watchKeepsTheLimit(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    void noReturnTakesACounterBelowZero(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(NO_COUNTER_BELOW_ZERO);
    }

    /** The counter is borrows minus returns, as reported. A job in flight or unknown may count either way. */
    @Property
    void clientsAreToldTheTruth(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(COUNTER_EQUALS_TOLD);
    }

    /** Conflicts delay a job, but never for ever. */
    @Property
    void everyJobEnds(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(EVERY_JOB_ENDS);
    }

    /** All four invariants above, for the pessimistic alternative. */
    @Property
    void aLeasedLockGivesTheSameGuarantees(@ForAll @RunOf("watch/lock") Run run) {
        run.check();
    }

    /** A lease that ends between the check of the token and the write is too rare to leave to chance. */
    @Example
    void theLockHoldsInEveryScheduleOfTwoBorrowers() {
        List<Shift.Job> oneBorrow = List.of(new Shift.Job(true, 1));
        Scenario<Shift> lock =
                WatchScenarios.all().get(1).withSmallWorkloads(List.of(new Shift(1, List.of(oneBorrow, oneBorrow))));

        assertThat(lock.name()).isEqualTo("watch/lock");
        assertThat(lock.check(Search.exhaustive(1)).searchedToTheEnd()).isTrue();
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 2, switches = 0)
    void anAtomicIncrementIsNotEnough(@ForAll @RunOf("watch/blind-increment") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 4, switches = 2)
    void aCheckBeforeTheWriteIsNotEnough(@ForAll @RunOf("watch/check-then-act") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 11, switches = 4)
    void aRetryMustWatchAgain(@ForAll @RunOf("watch/no-rewatch") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 6, switches = 2)
    void theWatchMustComeBeforeTheRead(@ForAll @RunOf("watch/read-before-watch") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 7, faults = 1)
    void aWatchDoesNotSurviveAReconnect(@ForAll @RunOf("watch/silent-reconnect") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 7, faults = 1)
    void aLeaseMustBeCheckedByTheWrite(@ForAll @RunOf("watch/expired-lease") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = COUNTER_EQUALS_TOLD, steps = 6, faults = 1)
    void anUnansweredExecMustNotBeRepeated(@ForAll @RunOf("watch/blind-resend") Run run) {
        run.check(COUNTER_EQUALS_TOLD);
    }
}

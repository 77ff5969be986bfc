package properties;

import static dev.txprops.catalogue.saga.SagaInvariants.ALL_OR_NOTHING;
import static dev.txprops.catalogue.saga.SagaInvariants.EVERY_SAGA_ENDS;
import static dev.txprops.catalogue.saga.SagaInvariants.NO_IRREVERSIBLE_EFFECT;
import static dev.txprops.catalogue.saga.SagaInvariants.ONE_BORROWER;

import dev.txprops.catalogue.saga.SagaInvariants;
import dev.txprops.catalogue.saga.Sagas;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * An aborted saga leaves no irreversible effect, if irreversible steps come last and none after the first may refuse.
 *
 * <p>Each {@link Run} is generated {@link Sagas} (1-3 at once, through the four lending steps or a flow of 1-8, with a
 * refusal in some), an interleaving of their SQL statements and messages, and up to three faults: a crash, a lost
 * request or reply, a duplicate, a late delivery, a pause. {@link SagaInvariants} has each invariant in a few lines.
 */
class NoIrreversibleEffectProperties {
    /** At no step has a saga both sent its message and been refused or begun to walk back. */
    @Property
    void anAbortedSagaSentNothing(@ForAll @RunOf("saga/orchestrated") Run run) {
        run.check(NO_IRREVERSIBLE_EFFECT);
    }

    /** Every step is done once, or every done step is undone once; and the ledgers add up. */
    @Property
    void aSagaIsAllOrNothing(@ForAll @RunOf("saga/orchestrated") Run run) {
        run.check(ALL_OR_NOTHING);
    }

    @Property
    void concurrentSagasNeverShareABook(@ForAll @RunOf("saga/orchestrated") Run run) {
        run.check(ONE_BORROWER);
    }

    @Property
    void everySagaEnds(@ForAll @RunOf("saga/orchestrated") Run run) {
        run.check(EVERY_SAGA_ENDS);
    }

    /** All four invariants above, with no orchestrator. */
    @Property
    void aChoreographyGivesTheSameGuarantees(@ForAll @RunOf("saga/choreographed") Run run) {
        run.check();
    }

    @Property
    @Falsified(invariant = NO_IRREVERSIBLE_EFFECT, steps = 13, faults = 0)
    void theIrreversibleStepMustComeLast(@ForAll @RunOf("saga/notify-early") Run run) {
        run.check(NO_IRREVERSIBLE_EFFECT);
    }

    @Property
    @Falsified(invariant = NO_IRREVERSIBLE_EFFECT, steps = 13, faults = 0)
    void aSecondIrreversibleStepMustNotRefuse(@ForAll @RunOf("saga/two-irreversible") Run run) {
        run.check(NO_IRREVERSIBLE_EFFECT);
    }

    @Property
    @Falsified(invariant = ALL_OR_NOTHING, steps = 6, faults = 1)
    void theLogMustBeDurable(@ForAll @RunOf("saga/volatile-log") Run run) {
        run.check(ALL_OR_NOTHING);
    }

    @Property
    @Falsified(invariant = ALL_OR_NOTHING, steps = 15, faults = 2)
    void anUnansweredStepMustBeUndoneToo(@ForAll @RunOf("saga/undo-after-success") Run run) {
        run.check(ALL_OR_NOTHING);
    }

    @Property
    @Falsified(invariant = ALL_OR_NOTHING, steps = 14, faults = 2)
    void anUndoMustLeaveAMark(@ForAll @RunOf("saga/late-action") Run run) {
        run.check(ALL_OR_NOTHING);
    }

    @Property
    @Falsified(invariant = ALL_OR_NOTHING, steps = 22)
    void anUndoMustBeIdempotent(@ForAll @RunOf("saga/double-refund") Run run) {
        run.check(ALL_OR_NOTHING);
    }

    @Property
    @Falsified(invariant = ONE_BORROWER, steps = 10, faults = 0)
    void aStepMustGuardAgainstOtherSagas(@ForAll @RunOf("saga/unguarded-reserve") Run run) {
        run.check(ONE_BORROWER);
    }

    @Property
    @Falsified(invariant = ALL_OR_NOTHING, steps = 9, faults = 1)
    void aChoreographyNeedsAnOutbox(@ForAll @RunOf("saga/dual-write") Run run) {
        run.check(ALL_OR_NOTHING);
    }
}

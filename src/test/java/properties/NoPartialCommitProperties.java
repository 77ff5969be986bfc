package properties;

import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.CLIENT_TOLD_THE_TRUTH;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.COMMIT_ONLY_AFTER_ALL_YES;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NOTHING_STAYS_IN_DOUBT;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NO_PARTIAL_COMMIT;

import dev.txprops.catalogue.twophase.Loans;
import dev.txprops.catalogue.twophase.TwoPhaseInvariants;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/**
 * Under two-phase commit, a loan reaches every service or none.
 *
 * <p>Each {@link Run} is generated {@link Loans} (1-3 at once over 2-4 services, any of which may vote no), an
 * interleaving of their SQL statements and calls, and up to three faults: a crash, a lost request or reply, a duplicate,
 * a late delivery, a pause. {@link TwoPhaseInvariants} has each invariant in a few lines.
 */
class NoPartialCommitProperties {
    /** No service has the loan while another has finished without it, and in the end all have it or none. */
    @Property
    void twoPhaseCommitIsAtomic(@ForAll @RunOf("two-phase/durable") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    /** Judged by the replies that really went out, not by the coordinator's log. */
    @Property
    void aCommitNeedsEveryVote(@ForAll @RunOf("two-phase/durable") Run run) {
        run.check(COMMIT_ONLY_AFTER_ALL_YES);
    }

    /** A clerk may hear nothing, but never something false. */
    @Property
    void clerksAreToldTheTruth(@ForAll @RunOf("two-phase/durable") Run run) {
        run.check(CLIENT_TOLD_THE_TRUTH);
    }

    /** Once the faults stop, every yes vote learns its decision and frees its item. */
    @Property
    void everyDoubtIsResolved(@ForAll @RunOf("two-phase/durable") Run run) {
        run.check(NOTHING_STAYS_IN_DOUBT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 8, faults = 0)
    void oneRoundIsNotEnough(@ForAll @RunOf("two-phase/sequential") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 16, faults = 1)
    void aYesVoteMustBeDurable(@ForAll @RunOf("two-phase/volatile-prepare") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 25)
    void theDecisionMustBeLoggedFirst(@ForAll @RunOf("two-phase/unlogged-decision") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    @Property
    @Falsified(invariant = NOTHING_STAYS_IN_DOUBT, steps = 8, faults = 1)
    void theCoordinatorMustRecover(@ForAll @RunOf("two-phase/no-recovery") Run run) {
        run.check(NOTHING_STAYS_IN_DOUBT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 25)
    void aParticipantMustNotGiveUpAlone(@ForAll @RunOf("two-phase/timeout-abort") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 23)
    void aSweepMustDecideThroughTheLog(@ForAll @RunOf("two-phase/eager-recovery") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }

    @Property
    @Falsified(invariant = NO_PARTIAL_COMMIT, steps = 45)
    void aRetryNeedsANewId(@ForAll @RunOf("two-phase/reused-id") Run run) {
        run.check(NO_PARTIAL_COMMIT);
    }
}

package properties;

import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.CLIENT_TOLD_THE_TRUTH;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.COMMIT_ONLY_AFTER_ALL_YES;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NOTHING_STAYS_IN_DOUBT;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NO_LONG_LOCK;
import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NO_PARTIAL_COMMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.CommitAtOnce;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.DurableParticipant;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.List;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/** Under two-phase commit, a loan reaches every service or none. */
@Tag("headline")
class NoPartialCommitProperties {
    record Loan(String book, String member) {}

    /** A service's share of a loan. It votes no to a lost book or a banned member. */
    static final Part LEND = new Part() {
        @Override
        public boolean allows(Sql sql, String item) {
            return !item.equals("lost") && !item.equals("banned");
        }

        @Override
        public void apply(Sql sql, String id, String item) {
            sql.update("INSERT INTO loans VALUES (?)", id);
        }
    };

    @Property(tries = 300)
    void bothServicesHaveTheSameLoans(@ForAll("durable") Run run) {
        run.check();
    }

    @Property
    @Falsified(invariant = "both have the same loans", steps = 10)
    void butNotIfOneCommitsAsItVotes(@ForAll("commitAtOnce") Run run) {
        run.check();
    }

    @Provide
    Arbitrary<Run> durable() {
        return runs("example/durable", DurableParticipant::new);
    }

    @Provide
    Arbitrary<Run> commitAtOnce() {
        return runs("example/commit-at-once", CommitAtOnce::new);
    }

    /** jqwik generates the loans, and txprops adds an interleaving and up to three faults. */
    private static Arbitrary<Run> runs(String name, BiFunction<DataSource, Part, Participant> participant) {
        Arbitrary<Loan> loan = Combinators.combine(
                        Arbitraries.of("emma", "dune", "lost"), Arbitraries.of("ann", "bob", "banned"))
                .as(Loan::new);
        return Scenario.ofList(
                        name,
                        Loan.class,
                        loan.list().ofMinSize(1).ofMaxSize(3),
                        (world, loans) -> lend(world, loans, participant))
                .withFaults(Fault.CRASH, Fault.LOST_REQUEST, Fault.LOST_REPLY)
                .runs();
    }

    private static void lend(World world, List<Loan> loans, BiFunction<DataSource, Part, Participant> participant) {
        String schema = DurableParticipant.SCHEMA + "CREATE TABLE loans (id TEXT);";
        Node catalog = world.node("catalog");
        Node membership = world.node("membership");
        Database books = catalog.sqlite(schema);
        Database members = membership.sqlite(schema);
        List<Participant> services = List.of(
                catalog.serve(Participant.class, () -> participant.apply(books, LEND)),
                membership.serve(Participant.class, () -> participant.apply(members, LEND)));

        Node desk = world.node("desk");
        Coordinator coordinator = new Coordinator(desk.sqlite(Coordinator.SCHEMA), services, world.clock());
        desk.onRestart("recovery", coordinator::recover);
        for (Loan loan : loans) {
            desk.actor("clerk", () -> coordinator.run(world.ids().next(), List.of(loan.book(), loan.member())));
        }

        world.eventually(
                "both have the same loans",
                () -> assertThat(books.column("SELECT id FROM loans"))
                        .as("the catalog's loans, against membership's")
                        .containsExactlyInAnyOrderElementsOf(members.column("SELECT id FROM loans")));
    }

    // The rest run the catalogue's scenarios: 1-3 loans at once over 2-4 services, any of which may vote no, with
    // duplicates, late deliveries, pauses, outages and partitions too. Loans has their generator, and
    // TwoPhaseInvariants each invariant.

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

    /** All four still hold when the votes are asked for at once, from a pool of threads. */
    @Property(tries = 500)
    void theVotesMayBeCollectedInParallel(@ForAll @RunOf("two-phase/parallel") Run run) {
        run.check();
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

    @Property
    @Falsified(invariant = NOTHING_STAYS_IN_DOUBT, faults = 1)
    void theDecisionMustBeRepeatedWithoutLimit(@ForAll @RunOf("two-phase/gives-up") Run run) {
        run.check(NOTHING_STAYS_IN_DOUBT);
    }

    /** Nothing is broken here. This is the price of the correct protocol. */
    @Property
    @Falsified(invariant = NO_LONG_LOCK, steps = 9, faults = 1)
    void itBlocksWhileTheCoordinatorIsDown(@ForAll @RunOf("two-phase/blocking") Run run) {
        run.check(NO_LONG_LOCK);
    }
}

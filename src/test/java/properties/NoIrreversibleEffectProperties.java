package properties;

import static dev.txprops.catalogue.saga.SagaInvariants.ALL_OR_NOTHING;
import static dev.txprops.catalogue.saga.SagaInvariants.EVERY_SAGA_ENDS;
import static dev.txprops.catalogue.saga.SagaInvariants.NO_IRREVERSIBLE_EFFECT;
import static dev.txprops.catalogue.saga.SagaInvariants.ONE_BORROWER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.saga.SagaStep;
import dev.txprops.sim.Database;
import dev.txprops.sim.Effects;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/** An aborted saga leaves no irreversible effect, if irreversible steps come last and none after the first may refuse. */
@Tag("headline")
class NoIrreversibleEffectProperties {
    /** A step of a loan. The steps to reserve and to charge may refuse; the one to notify sends a mail. */
    record Work(String step, Map<String, String> refusedAt, Effects mail) implements Action {
        @Override
        public boolean apply(Sql sql, String loan) {
            if (step.equals("notify")) {
                mail.emit(loan, "your book is ready");
            }
            return !step.equals(refusedAt.get(loan));
        }

        @Override
        public void undo(Sql sql, String loan) {}
    }

    @Property(tries = 300)
    void noMailAnnouncesALoanThatWalksBack(@ForAll("notifyLast") Run run) {
        run.check();
    }

    @Property
    @Falsified(invariant = "no mail for an aborted loan", faults = 0)
    void unlessTheMailGoesBeforeTheCharge(@ForAll("notifyEarly") Run run) {
        run.check();
    }

    @Provide
    Arbitrary<Run> notifyLast() {
        return runs("example/notify-last", List.of("reserve", "charge", "notify"));
    }

    @Provide
    Arbitrary<Run> notifyEarly() {
        return runs("example/notify-early", List.of("reserve", "notify", "charge"));
    }

    /** jqwik generates who refuses each loan, and txprops adds an interleaving and up to three faults. */
    private static Arbitrary<Run> runs(String name, List<String> steps) {
        Arbitrary<List<String>> refusers = Arbitraries.of("nobody", "reserve", "charge")
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
        return Scenario.ofList(name, String.class, refusers, (world, loans) -> lend(world, loans, steps))
                .withFaults(Fault.CRASH, Fault.LOST_REQUEST, Fault.LOST_REPLY)
                .runs();
    }

    private static void lend(World world, List<String> refusers, List<String> steps) {
        Map<String, String> refusedAt = new LinkedHashMap<>();
        refusers.forEach(refuser -> refusedAt.put("loan-" + (refusedAt.size() + 1), refuser));
        Effects mail = world.effects("mail");
        List<Orchestrator.Stage> flow = new ArrayList<>();
        for (String step : steps) {
            Node service = world.node(step);
            SagaStep local = new IdempotentStep(service.sqlite(IdempotentStep.SCHEMA), new Work(step, refusedAt, mail));
            flow.add(new Orchestrator.Stage(service.serve(SagaStep.class, () -> local), step.equals("notify")));
        }

        Node desk = world.node("desk");
        Database log = desk.sqlite(Orchestrator.SCHEMA);
        Orchestrator orchestrator = new Orchestrator(log, flow, world.clock());
        desk.onRestart("recovery", orchestrator::recover);
        refusedAt.keySet().forEach(loan -> desk.actor("clerk", () -> orchestrator.run(loan)));

        world.always(
                "no mail for an aborted loan",
                () -> assertThat(log.column("SELECT saga FROM log WHERE direction = 'BACK'"))
                        .filteredOn(mail.received()::containsKey)
                        .as("loans that walk back after their mail went out")
                        .isEmpty());
    }

    // The rest run the catalogue's scenarios: 1-3 sagas at once, through the four lending steps or a flow of 1-8, with
    // duplicates, late deliveries and pauses too. Sagas has their generator, and SagaInvariants each invariant.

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

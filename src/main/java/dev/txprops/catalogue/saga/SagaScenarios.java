package dev.txprops.catalogue.saga;

import static dev.txprops.catalogue.lending.LendingStep.CHARGE;
import static dev.txprops.catalogue.lending.LendingStep.COUNT;
import static dev.txprops.catalogue.lending.LendingStep.NOTIFY;
import static dev.txprops.catalogue.lending.LendingStep.RESERVE;
import static dev.txprops.catalogue.saga.SagaInvariants.ALL_OR_NOTHING;
import static dev.txprops.catalogue.saga.SagaInvariants.NO_IRREVERSIBLE_EFFECT;
import static dev.txprops.catalogue.saga.SagaInvariants.ONE_BORROWER;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.DUPLICATE;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static dev.txprops.sim.Fault.LOST_REPLY;
import static dev.txprops.sim.Fault.LOST_REQUEST;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Fault.PARTITION;
import static dev.txprops.sim.Fault.PAUSE;

import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.catalogue.saga.Sagas.Loan;
import dev.txprops.catalogue.saga.Services.OrchestratorFactory;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.saga.SagaStep;
import dev.txprops.sim.World;
import java.util.List;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitrary;

/** The {@code saga} family. */
public final class SagaScenarios {
    private SagaScenarios() {}

    /** Returns the two correct scenarios, then the broken ones. */
    public static List<Scenario<Sagas>> all() {
        return List.of(
                orchestrated("orchestrated", Orchestrator::new, IdempotentStep::new)
                        .withSummary("one orchestrator with a durable log; idempotent steps")
                        .withFaults(CRASH, LOST_REQUEST, LOST_REPLY, DUPLICATE, LATE_DELIVERY, PAUSE, OUTAGE, PARTITION)
                        .withSmallWorkloads(List.of(oneLoan(Sagas.LENDING, 0), oneLoan(Sagas.LENDING, 4))),
                scenario(
                                "choreographed",
                                Sagas.safelyOrdered(),
                                (world, sagas) -> new Services(world, sagas).choreographed(Choreographed::new))
                        .withSummary("neighbours publish through a transactional outbox")
                        .withFaults(CRASH, LOST_REQUEST, LOST_REPLY, DUPLICATE, LATE_DELIVERY, PAUSE, OUTAGE, PARTITION)
                        .withSmallWorkloads(
                                List.of(oneLoan(List.of(CHARGE, NOTIFY), 0), oneLoan(List.of(CHARGE, NOTIFY), 2))),
                scenario("notify-early", Sagas.notifyingEarly(), SagaScenarios::correctlyOrchestrated)
                        .withSummary("an irreversible step comes before one that may refuse")
                        .withSmallWorkloads(List.of(oneLoan(List.of(NOTIFY, CHARGE), 2)))
                        .breaking(NO_IRREVERSIBLE_EFFECT)
                        .withLesson(
                                "The message had left when a later step refused. It can be corrected, never unsent.",
                                "Put the irreversible step after every step that may refuse."),
                scenario("two-irreversible", Sagas.notifyingTwice(), SagaScenarios::correctlyOrchestrated)
                        .withSummary("two irreversible steps last, and the second may refuse")
                        .withSmallWorkloads(List.of(oneLoan(List.of(NOTIFY, NOTIFY), 2)))
                        .breaking(NO_IRREVERSIBLE_EFFECT)
                        .withLesson(
                                "Only one step can be last. The first irreversible step is the point of no return.",
                                "Let no later step refuse: check what it needs beforehand, in a step that can be undone."),
                orchestrated("volatile-log", VolatileLog::new, IdempotentStep::new)
                        .withSummary("the orchestrator's progress lives only in memory")
                        .withFaults(CRASH)
                        .withSmallWorkloads(List.of(oneLoan(List.of(CHARGE, COUNT), 0)))
                        .breaking(ALL_OR_NOTHING)
                        .withLesson(
                                "The crash erased the only record of the saga, so nobody finishes it or walks it back.",
                                "Log the position before each step, and resume from the log on restart."),
                orchestrated("undo-after-success", UndoAfterSuccess::new, IdempotentStep::new)
                        .withSummary("only acknowledged steps are undone")
                        .withFaults(LOST_REPLY)
                        .withSmallWorkloads(List.of(oneLoan(List.of(CHARGE), 0)))
                        .breaking(ALL_OR_NOTHING)
                        .withLesson(
                                "No answer is not a no. The step had happened, and only its replies were lost.",
                                "Undo a step whose outcome is unknown too, with an undo that is safe if it never ran."),
                orchestrated("late-action", Orchestrator::new, LateAction::new)
                        .withSummary("an undo that finds nothing leaves no mark")
                        .withFaults(LOST_REQUEST, LATE_DELIVERY)
                        .withSmallWorkloads(List.of(oneLoan(List.of(CHARGE), 0)))
                        .breaking(ALL_OR_NOTHING)
                        .withLesson(
                                "The undo overtook the request that it was meant to cancel, which then ran unopposed.",
                                "Have every undo leave a mark, and have the action refuse when it finds one."),
                orchestrated("double-refund", Orchestrator::new, DoubleRefund::new)
                        .withSummary("the undo is not idempotent")
                        .withFaults(LOST_REPLY)
                        .withSmallWorkloads(List.of(oneLoan(List.of(CHARGE, COUNT), 2)))
                        .breaking(ALL_OR_NOTHING)
                        .withLesson(
                                "An undo is retried until it is acknowledged, so one lost reply runs it twice.",
                                "Record the undo in the transaction that makes it, and ignore repeats."),
                scenario(
                                "unguarded-reserve",
                                Sagas.safelyOrdered(),
                                (world, sagas) -> new Services(world, sagas, UnguardedReserve::new)
                                        .orchestrated(Orchestrator::new, IdempotentStep::new))
                        .withSummary("reserve does not check that the book is on the shelf")
                        .withSmallWorkloads(
                                List.of(new Sagas(List.of(RESERVE), List.of(new Loan(1, 0), new Loan(1, 0)))))
                        .breaking(ONE_BORROWER)
                        .withLesson(
                                "Sagas are not isolated from each other. Nothing but the step itself can keep a rival out.",
                                "Check and reserve in one local transaction, and refuse if the book is taken."),
                scenario(
                                "dual-write",
                                Sagas.safelyOrdered(),
                                (world, sagas) -> new Services(world, sagas).choreographed(DualWrite::new))
                        .withSummary("commits, then publishes, with no outbox")
                        .withFaults(CRASH)
                        .withSmallWorkloads(List.of(oneLoan(List.of(CHARGE, COUNT), 0)))
                        .breaking(ALL_OR_NOTHING)
                        .withLesson(
                                "The crash fell between the commit and the send, and the redelivery was dropped as a repeat.",
                                "Write the next message to an outbox in the same transaction, and relay it from there."));
    }

    /** Returns {@code saga/name}: the family's workloads and invariants around this orchestrator and this kind of step. */
    public static Scenario<Sagas> orchestrated(
            String name, OrchestratorFactory orchestrator, BiFunction<DataSource, Action, SagaStep> step) {
        return scenario(
                name,
                Sagas.safelyOrdered(),
                (world, sagas) -> new Services(world, sagas).orchestrated(orchestrator, step));
    }

    private static Scenario<Sagas> scenario(
            String name, Arbitrary<Sagas> workloads, BiFunction<World, Sagas, Services> wiring) {
        return Scenario.of("saga/" + name, Sagas.class, workloads, (world, sagas) -> {
                    Services services = wiring.apply(world, sagas);
                    SagaInvariants.addTo(world, services);
                    SagaInvariants.addGoalsTo(world, services);
                })
                .withStatelessNodes();
    }

    private static Services correctlyOrchestrated(World world, Sagas sagas) {
        return new Services(world, sagas).orchestrated(Orchestrator::new, IdempotentStep::new);
    }

    private static Sagas oneLoan(List<LendingStep> steps, int refusedAt) {
        return new Sagas(steps, List.of(new Loan(1, refusedAt)));
    }
}

package dev.txprops.exercise.internal.rubric;

import static dev.txprops.catalogue.lending.LendingStep.CHARGE;
import static dev.txprops.catalogue.lending.LendingStep.COUNT;
import static dev.txprops.catalogue.lending.LendingStep.NOTIFY;
import static dev.txprops.catalogue.lending.LendingStep.RESERVE;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LOST_REPLY;

import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.catalogue.saga.SagaInvariants;
import dev.txprops.catalogue.saga.SagaScenarios;
import dev.txprops.catalogue.saga.Sagas;
import dev.txprops.catalogue.saga.Sagas.Loan;
import dev.txprops.catalogue.saga.Services;
import dev.txprops.catalogue.saga.Services.OrchestratorFactory;
import dev.txprops.exercise.internal.rubric.InvariantsRubric.When;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.saga.Orchestrator.Stage;
import dev.txprops.protocol.saga.SagaStep;
import dev.txprops.sim.Fault;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** Exercises 9 to 11. */
public final class SagaRubrics {
    private static final List<Sagas> SAFE = List.of(
            flow(List.of(CHARGE, COUNT), 2),
            flow(List.of(CHARGE, NOTIFY), 0),
            flow(List.of(CHARGE, COUNT), 0),
            flow(List.of(RESERVE, CHARGE, NOTIFY), 0, 3));
    private static final Variant<Sagas, Services> CORRECT =
            variant("the correct saga", SAFE, Orchestrator::new, IdempotentStep::new, CRASH, LOST_REPLY);

    private SagaRubrics() {}

    public static Rubric<?> irreversible() {
        return new InvariantsRubric<>(
                SagaInvariants::addTo,
                List.of(SagaInvariants.NO_IRREVERSIBLE_EFFECT),
                When.AT_THE_END,
                96,
                CORRECT,
                List.of(
                        variant(
                                "a saga that notifies before it charges",
                                List.of(flow(List.of(NOTIFY, CHARGE), 2), flow(List.of(NOTIFY, CHARGE), 0, 2)),
                                Orchestrator::new,
                                IdempotentStep::new),
                        variant(
                                "a saga whose second message may be refused",
                                List.of(flow(List.of(NOTIFY, NOTIFY), 2), flow(List.of(CHARGE, NOTIFY, NOTIFY), 0, 3)),
                                Orchestrator::new,
                                IdempotentStep::new),
                        variant(
                                "an orchestrator that gives up on a silent mailer",
                                List.of(flow(List.of(NOTIFY), 0), flow(List.of(CHARGE, NOTIFY), 0)),
                                SagaRubrics::hasty,
                                IdempotentStep::new,
                                LOST_REPLY)));
    }

    public static Rubric<?> allOrNothing() {
        return new InvariantsRubric<>(
                SagaInvariants::addTo,
                List.of(SagaInvariants.ALL_OR_NOTHING),
                When.AT_THE_END,
                128,
                CORRECT,
                List.of(
                        variant("an orchestrator that ignores a refusal", SAFE, SagaRubrics::deaf, IdempotentStep::new),
                        variant(
                                "an orchestrator that takes silence for a refusal",
                                SAFE,
                                SagaRubrics::hasty,
                                IdempotentStep::new,
                                LOST_REPLY),
                        variant(
                                "an orchestrator that forgets its sagas in a crash",
                                SAFE,
                                (log, flow, clock) -> new Orchestrator(log, flow, clock) {
                                    @Override
                                    public void recover() {}
                                },
                                IdempotentStep::new,
                                CRASH),
                        variant(
                                "a step that undoes whatever it is asked to",
                                SAFE,
                                Orchestrator::new,
                                (database, work) -> new IdempotentStep(database, work) {
                                    @Override
                                    public void undo(String saga) {
                                        action.undo(sql, saga);
                                    }
                                },
                                LOST_REPLY),
                        variant(
                                "an orchestrator that always reports success",
                                SAFE,
                                reporting(true),
                                IdempotentStep::new),
                        variant(
                                "an orchestrator that always reports failure",
                                SAFE,
                                reporting(false),
                                IdempotentStep::new)));
    }

    public static Rubric<?> happyPath() {
        return new GeneratorRubric<>(
                Sagas.class,
                "1 to 4 steps, and 1 to 3 loans",
                sagas -> !sagas.steps().isEmpty()
                        && sagas.steps().size() <= 4
                        && !sagas.loans().isEmpty()
                        && sagas.loans().size() <= 3,
                192,
                named("orchestrated").withFaults(),
                List.of(
                        named("double-refund").withMaxFaults(1),
                        named("unguarded-reserve"),
                        SagaScenarios.orchestrated("short-walk", SagaRubrics::shortWalk, IdempotentStep::new)
                                .withSummary("walks back one step and no further")
                                .withSmallWorkloads(List.of(flow(List.of(CHARGE, COUNT, NOTIFY), 3)))
                                .breaking(SagaInvariants.ALL_OR_NOTHING)));
    }

    private static Orchestrator deaf(DataSource log, List<Stage> flow, Clock clock) {
        return new Orchestrator(log, flow, clock) {
            @Override
            protected Outcome attempt(String saga, int step) {
                super.attempt(saga, step);
                return Outcome.DONE;
            }
        };
    }

    private static OrchestratorFactory reporting(boolean completed) {
        return (log, flow, clock) -> new Orchestrator(log, flow, clock) {
            @Override
            public boolean run(String saga) {
                super.run(saga);
                return completed;
            }
        };
    }

    private static Orchestrator hasty(DataSource log, List<Stage> stages, Clock clock) {
        return new Orchestrator(log, stages, clock) {
            @Override
            protected Outcome attempt(String saga, int step) {
                try {
                    return stages.get(step).step().apply(saga) ? Outcome.DONE : Outcome.REFUSED;
                } catch (OutcomeUnknown silence) {
                    return Outcome.REFUSED;
                }
            }
        };
    }

    private static Orchestrator shortWalk(DataSource log, List<Stage> flow, Clock clock) {
        record Lazy(SagaStep real, Set<String> walkedBack) implements SagaStep {
            @Override
            public boolean apply(String saga) {
                return real.apply(saga);
            }

            @Override
            public void undo(String saga) {
                if (walkedBack.add(saga)) {
                    real.undo(saga);
                }
            }
        }
        Set<String> walkedBack = new HashSet<>();
        return new Orchestrator(
                log,
                flow.stream()
                        .map(stage -> new Stage(new Lazy(stage.step(), walkedBack), stage.irreversible()))
                        .toList(),
                clock);
    }

    /** One loan, of a book of its own, for each entry of {@code refusedAt}. */
    private static Sagas flow(List<LendingStep> steps, int... refusedAt) {
        return new Sagas(
                steps,
                IntStream.range(0, refusedAt.length)
                        .mapToObj(i -> new Loan(i + 1, refusedAt[i]))
                        .toList());
    }

    private static Variant<Sagas, Services> variant(
            String name,
            List<Sagas> workloads,
            OrchestratorFactory orchestrator,
            BiFunction<DataSource, Action, SagaStep> step,
            Fault... faults) {
        return new Variant<>(
                name, workloads, (world, sagas) -> new Services(world, sagas).orchestrated(orchestrator, step), faults);
    }

    private static Scenario<Sagas> named(String name) {
        return GeneratorRubric.named(SagaScenarios.all(), "saga/" + name);
    }
}

package properties;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.lending.LedgerAction;
import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.catalogue.saga.Sagas;
import dev.txprops.catalogue.saga.Sagas.Loan;
import dev.txprops.catalogue.saga.Services;
import dev.txprops.catalogue.saga.Services.Service;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Neighbour;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.saga.SagaStep;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import javax.sql.DataSource;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** What a clean failure costs, for one saga of 1-8 steps in any order, in which any step or none may refuse. */
class SagaOrderProperties {
    private static final String EFFECTS_LEFT = "the effects left are the irreversible steps completed, each corrected";
    private static final String STYLES_AGREE = "both styles end in the same state with the same effects";

    private static final Arbitrary<Sagas> ANY_ORDER = Arbitraries.of(LendingStep.class)
            .list()
            .ofMinSize(1)
            .ofMaxSize(8)
            .flatMap(steps -> Arbitraries.integers()
                    .between(0, steps.size())
                    .map(refusedAt -> new Sagas(steps, List.of(new Loan(1, refusedAt)))));

    @Property(tries = 300)
    void aFailureLeavesTheIrreversibleStepsBeforeIt(@ForAll("orchestrated") Run run) {
        run.check(EFFECTS_LEFT);
    }

    @Property(tries = 300)
    void orchestrationAndChoreographyAgree(@ForAll("bothStyles") Run run) {
        run.check(STYLES_AGREE);
    }

    @Property(shrinking = ShrinkingMode.OFF)
    @Falsified(invariant = EFFECTS_LEFT)
    void aSagaThatNeverWalksBackSendsNoCorrection(@ForAll("neverWalkingBack") Run run) {
        run.check(EFFECTS_LEFT);
    }

    @Property(shrinking = ShrinkingMode.OFF)
    @Falsified(invariant = STYLES_AGREE)
    void aChoreographyThatSendsNothingBackDisagrees(@ForAll("oneWayChoreography") Run run) {
        run.check(STYLES_AGREE);
    }

    @Provide
    Arbitrary<Run> orchestrated() {
        return effectsLeft("saga/effects-left", IdempotentStep::new);
    }

    @Provide
    Arbitrary<Run> neverWalkingBack() {
        return effectsLeft("saga/never-walking-back", (database, action) -> new IdempotentStep(database, action) {
            @Override
            public void undo(String saga) {}
        });
    }

    @Provide
    Arbitrary<Run> bothStyles() {
        return stylesAgree("saga/both-styles", Choreographed::new);
    }

    @Provide
    Arbitrary<Run> oneWayChoreography() {
        return stylesAgree(
                "saga/one-way",
                (database, action, previous, next) -> new Choreographed(database, action, Neighbour.NOBODY, next));
    }

    private static Arbitrary<Run> effectsLeft(String name, BiFunction<DataSource, Action, SagaStep> step) {
        return Scenario.of(name, Sagas.class, ANY_ORDER, (world, sagas) -> {
                    List<Service> services = new Services(world, sagas)
                            .orchestrated(Orchestrator::new, step)
                            .all();
                    int refusedAt = sagas.loans().get(0).refusedAt();
                    List<LendingStep> completed =
                            refusedAt == 0 ? sagas.steps() : sagas.steps().subList(0, refusedAt - 1);
                    long irreversible =
                            completed.stream().filter(LendingStep::irreversible).count();

                    world.eventually(EFFECTS_LEFT, () -> {
                        assertThat(sent(services, LedgerAction.NOTICE))
                                .as("notices")
                                .isEqualTo(irreversible);
                        assertThat(sent(services, LedgerAction.CORRECTION))
                                .as("corrections")
                                .isEqualTo(refusedAt == 0 ? 0 : irreversible);
                    });
                    world.always(
                            EFFECTS_LEFT,
                            () -> assertThat(services.stream()
                                            .map(service ->
                                                    service.entries("loan-1").toString())
                                            .collect(Collectors.joining()))
                                    .as("undos run in reverse")
                                    .doesNotContain("undone][done]"));
                    world.sometimes("a correction is sent", () -> sent(services, LedgerAction.CORRECTION) > 0);
                })
                .runs();
    }

    private static Arbitrary<Run> stylesAgree(String name, Services.ChoreographedFactory service) {
        return Scenario.of(name, Sagas.class, ANY_ORDER, (world, sagas) -> {
                    Services orchestrated =
                            new Services(world, sagas).orchestrated(Orchestrator::new, IdempotentStep::new);
                    Services choreographed = new Services(world, sagas).choreographed(service);

                    world.eventually(
                            STYLES_AGREE,
                            () -> assertThat(endState(choreographed)).isEqualTo(endState(orchestrated)));
                })
                .runs();
    }

    private static long sent(List<Service> services, String message) {
        return services.stream()
                .filter(service -> service.mail().get().containsValue(message))
                .count();
    }

    private static List<?> endState(Services services) {
        return services.all().stream()
                .map(service -> List.of(
                        service.database().rows("SELECT * FROM ledger"),
                        service.mail().get()))
                .toList();
    }
}

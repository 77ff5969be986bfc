package dev.txprops.exercise.internal.rubric;

import dev.txprops.check.internal.Definition;
import dev.txprops.exercise.Exercise;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.PlainText;
import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Inconclusive;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/**
 * Grades a generator by the bugs that it leads to, under each scenario's own faults and invariants.
 *
 * @param bounds what {@code allowed} asks of a workload, which keeps grading quick
 */
record GeneratorRubric<W>(
        Class<W> type, String bounds, Predicate<W> allowed, int tries, Scenario<W> correct, List<Scenario<W>> broken)
        implements Rubric<Exercise.Generator<W>> {
    private static final int FEWEST_DISTINCT = 10;

    @Override
    public Grade grade(Exercise.Generator<W> answer, Examiner examiner) {
        Set<W> seen = ConcurrentHashMap.newKeySet();
        Arbitrary<W> workloads = answer.workloads();
        Scenario<W> sound = fed(correct, workloads, seen);
        // A false alarm comes from the workload, not from a rare schedule, so a few runs show it.
        if (examiner.search(sound, tries / 4).failure() != null) {
            examiner.mark("WRONG", "breaks the correct protocol");
            return examiner.conclude(
                    0,
                    "Your generator makes a workload that even the correct protocol cannot serve:",
                    examiner.story(sound, tries / 4));
        }
        examiner.mark("ok", "the correct protocol holds");
        int distinct = seen.size();

        List<Scenario<W>> missed = new ArrayList<>();
        for (Scenario<W> scenario : broken) {
            boolean caught =
                    examiner.search(fed(scenario, workloads, seen), tries).failure() != null;
            examiner.mark(
                    caught ? "caught" : "MISSED",
                    scenario.name() + ": " + Definition.of(scenario).summary());
            if (!caught) {
                missed.add(scenario);
            }
        }
        String score = "Caught " + (broken.size() - missed.size()) + " of " + broken.size();
        // Variety counts as much as one bug.
        double share = (broken.size() - missed.size()) / (broken.size() + 1.0);
        if (!missed.isEmpty()) {
            return examiner.conclude(
                    share,
                    score + ". This run is wrong, and in " + PlainText.count(tries, "run")
                            + " your generator led to nothing like it:",
                    examiner.story(onItsSmallWorkloads(missed.get(0)), 50_000));
        }
        return distinct >= FEWEST_DISTINCT
                ? examiner.conclude(1, score + ", with no false alarm.")
                : examiner.conclude(
                        share,
                        score + ", but with only " + PlainText.count(distinct, "different workload")
                                + ". Examples find the bugs that you already know: generate at least "
                                + FEWEST_DISTINCT + ".");
    }

    static <W> Scenario<W> named(List<Scenario<W>> family, String name) {
        return family.stream()
                .filter(scenario -> scenario.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Much quicker to shrink than the scenario's generated workloads. */
    private Scenario<W> onItsSmallWorkloads(Scenario<W> scenario) {
        List<W> small = Definition.of(scenario).smallWorkloads().stream()
                .map(workload -> type.cast(workload.value()))
                .toList();
        return fed(scenario, Arbitraries.of(small), ConcurrentHashMap.newKeySet())
                .withSmallWorkloads(small);
    }

    /** The same scenario on these workloads alone, under every invariant: some workloads lack the named one. */
    private Scenario<W> fed(Scenario<W> scenario, Arbitrary<W> workloads, Set<W> seen) {
        Definition original = Definition.of(scenario);
        Arbitrary<W> bounded = workloads.map(workload -> {
            if (!allowed.test(workload)) {
                throw new Inconclusive("your generator made a workload outside the bounds: " + bounds);
            }
            return workload;
        });
        return Scenario.of(scenario.name(), type, bounded, (world, workload) -> {
                    seen.add(workload);
                    original.workloads()
                            .read(Json.MAPPER.valueToTree(workload))
                            .wiring()
                            .accept(world);
                })
                .withFaults(original.bounds().faults().toArray(Fault[]::new))
                .withMaxFaults(original.bounds().maxFaults())
                .withStepLimit(original.bounds().stepLimit());
    }
}

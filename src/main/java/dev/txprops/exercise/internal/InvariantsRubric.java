package dev.txprops.exercise.internal;

import dev.txprops.exercise.Exercise;
import dev.txprops.jqwik.Scenario;
import dev.txprops.search.internal.Failure;
import dev.txprops.sim.Block;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.World;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Grades a property run by run, against trusted invariants that watch the same run. It must reject each run that breaks
 * the goal, and accept each that breaks nothing, also of a broken protocol: so telling the protocols apart earns nothing.
 *
 * @param trusted all the invariants of the family
 * @param goal the name of the one that the learner is to write, or {@link #EVERY_CLAIM}
 * @param when when the learner must notice that the goal is broken
 */
record InvariantsRubric<S>(
        BiConsumer<World, S> trusted,
        String goal,
        When when,
        int tries,
        Variant<?, S> correct,
        List<Variant<?, S>> broken)
        implements Rubric<Exercise.Invariants<S>> {
    enum When {
        AT_ANY_STEP,
        AT_THE_END
    }

    static final String EVERY_CLAIM = "one of the claims";

    private static final String YOURS = "your property";

    @Override
    public Grade grade(Exercise.Invariants<S> answer, Examiner examiner) {
        Scenario<?> alone = correct.scenario((world, system) -> alone(world, system, answer));
        if (examiner.search(alone, tries).failure() != null) {
            examiner.mark("WRONG", "rejects " + correct.name());
            return examiner.conclude(false, "Your property rejects this correct run:", examiner.story(alone, tries));
        }
        examiner.mark("ok", "accepts " + correct.name());

        Map<Variant<?, S>, String> mistakes = new LinkedHashMap<>();
        for (Variant<?, S> variant : broken) {
            Set<Boolean> wrongRuns = ConcurrentHashMap.newKeySet();
            Failure failure = examiner.search(compared(variant, answer, YOURS, wrongRuns::add), tries)
                    .failure();
            if (failure != null && !Set.of(YOURS, goal).contains(failure.invariant())) {
                throw new Inconclusive(variant.name() + " cannot run to its end:\n"
                        + String.join("\n", failure.violation().details()));
            } else if (failure != null) {
                mistakes.put(variant, failure.invariant());
            } else if (!wrongRuns.contains(true)) {
                throw new Inconclusive("the exercise is at fault: no run of " + variant.name() + " breaks its goal");
            }
            examiner.mark(
                    failure == null ? "caught" : failure.invariant().equals(YOURS) ? "WRONG" : "MISSED",
                    variant.name());
        }
        String score = "Caught " + (broken.size() - mistakes.size()) + " of " + broken.size();
        if (mistakes.isEmpty()) {
            return examiner.conclude(true, score + ", with no false alarm.");
        }
        Variant<?, S> first = mistakes.keySet().iterator().next();
        String mistake = Objects.requireNonNull(mistakes.get(first));
        return examiner.conclude(
                false,
                score
                        + (mistake.equals(YOURS)
                                ? ". Your property rejects this correct run. The protocol has a bug, but here it does no harm:"
                                : ". This run is wrong and your property accepted it:"),
                examiner.story(compared(first, answer, mistake, wrong -> {}).breaking(mistake), tries));
    }

    private void alone(World world, S system, Exercise.Invariants<S> answer) {
        world.eventually(YOURS, () -> true); // An empty property is a poor answer, not a mistake in the scenario.
        Onlooker learner = (always, name, check) -> add(world, always, name, check);
        answer.invariants(learner.world(), system);
    }

    /** Fails where the two disagree. Shrinking runs the checks of one name only, so the witnesses take {@code name}. */
    private Scenario<?> compared(
            Variant<?, S> variant, Exercise.Invariants<S> answer, String name, Consumer<Boolean> wrongRuns) {
        return variant.scenario((world, system) -> {
            Witness yours = new Witness();
            Witness harm = new Witness();
            Witness wrong = new Witness();
            Onlooker learner = (always, claim, check) -> add(world, always, name, yours.noting(claim + ": ", check));
            Onlooker teacher = (always, claim, check) -> {
                add(world, always, name, harm.noting("", check));
                if (goal.equals(claim) || goal.equals(EVERY_CLAIM)) {
                    add(world, always && when == When.AT_ANY_STEP, name, wrong.noting("", check));
                }
            };
            answer.invariants(learner.world(), system);
            trusted.accept(teacher.world(), system);
            world.eventually(goal, () -> wrong.objectUnless(yours));
            world.eventually(YOURS, () -> yours.objectUnless(harm));
            world.eventually(name, () -> wrongRuns.accept(wrong.objection != null));
        });
    }

    private static void add(World world, boolean always, String name, Block check) {
        if (always) {
            world.always(name, check);
        } else {
            world.eventually(name, check);
        }
    }

    /** Keeps the first objection to a run, and lets the run go on. */
    private static final class Witness {
        private @Nullable String objection;

        Block noting(String prefix, Block check) {
            return () -> {
                try {
                    if (objection == null) {
                        check.run();
                    }
                } catch (AssertionError broken) {
                    objection = prefix + broken.getMessage();
                }
            };
        }

        void objectUnless(Witness other) {
            if (objection != null && other.objection == null) {
                throw new AssertionError(objection);
            }
        }
    }
}

package dev.txprops.exercise.internal.rubric;

import static dev.txprops.sim.Invariant.require;

import dev.txprops.exercise.Exercise;
import dev.txprops.jqwik.Scenario;
import dev.txprops.search.internal.Failure;
import dev.txprops.sim.Block;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Grades a property run by run, against trusted invariants that watch the same run. It must reject each run that breaks
 * the goal, and accept each that breaks nothing, also of a broken protocol: so telling the protocols apart earns nothing.
 *
 * @param trusted all the invariants of the family
 * @param goals the names of those that the learner is to write
 * @param when when the learner must notice that the goal is broken
 */
record InvariantsRubric<S>(
        BiConsumer<World, S> trusted,
        List<String> goals,
        When when,
        int tries,
        Variant<?, S> correct,
        List<Variant<?, S>> broken)
        implements Rubric<Exercise.Invariants<S>> {
    enum When {
        AT_ANY_STEP,
        AT_THE_END
    }

    private enum Catch {
        CAUGHT("caught", 1),
        PARTLY("PARTLY", 0.5),
        MISSED("MISSED", 0),
        FALSE_ALARM("WRONG", 0);

        private final String word;
        private final double worth;

        Catch(String word, double worth) {
            this.word = word;
            this.worth = worth;
        }
    }

    /** {@code invariant} is the one that failed where the learner and the trusted invariants first disagreed. */
    private record Judged(Catch mark, String invariant) {}

    private static final String YOURS = "your property";
    private static final String NONE_REJECTED = "no wrong run is rejected";

    @Override
    public Grade grade(Exercise.Invariants<S> answer, Examiner examiner) {
        Scenario<?> alone = correct.scenario((world, system) -> alone(world, system, answer));
        if (examiner.search(alone, tries).failure() != null) {
            examiner.mark("WRONG", "rejects " + correct.name());
            return examiner.conclude(0, "Your property rejects this correct run:", examiner.story(alone, tries));
        }
        examiner.mark("ok", "accepts " + correct.name());

        List<Judged> judged = new ArrayList<>();
        for (Variant<?, S> variant : broken) {
            judged.add(judge(variant, answer, examiner));
            examiner.mark(judged.get(judged.size() - 1).mark.word, variant.name());
        }
        List<Catch> marks = judged.stream().map(Judged::mark).toList();
        int partly = Collections.frequency(marks, Catch.PARTLY);
        String score = "Caught " + Collections.frequency(marks, Catch.CAUGHT) + " of " + broken.size()
                + (partly == 0 ? "" : ", and " + partly + " in only some of the runs that go wrong");
        for (int i = 0; i < marks.size(); i++) {
            if (marks.get(i) != Catch.CAUGHT) {
                String invariant = judged.get(i).invariant;
                return examiner.conclude(
                        marks.stream().mapToDouble(mark -> mark.worth).sum() / marks.size(),
                        score
                                + (marks.get(i) == Catch.FALSE_ALARM
                                        ? ". Your property rejects this correct run. The protocol has a bug, but here it does no harm:"
                                        : ". This run is wrong and your property accepted it:"),
                        examiner.story(
                                compared(broken.get(i), answer, invariant, run -> {})
                                        .breaking(invariant),
                                tries));
            }
        }
        return examiner.conclude(1, score + ", with no false alarm.");
    }

    private Judged judge(Variant<?, S> variant, Exercise.Invariants<S> answer, Examiner examiner) {
        AtomicBoolean wentWrong = new AtomicBoolean();
        Failure failure = examiner.search(compared(variant, answer, YOURS, run -> wentWrong.set(true)), tries)
                .failure();
        if (failure == null) {
            if (!wentWrong.get()) {
                throw new Inconclusive("the exercise is at fault: no run of " + variant.name() + " breaks its goal");
            }
            return new Judged(Catch.CAUGHT, "");
        }
        if (failure.invariant().equals(YOURS)) {
            return new Judged(Catch.FALSE_ALARM, YOURS);
        }
        if (!goals.contains(failure.invariant())) {
            throw new Inconclusive(variant.name() + " cannot run to its end:\n"
                    + String.join("\n", failure.violation().details()));
        }
        // This search ends at the first wrong run that the learner does reject.
        Scenario<?> untilRejected =
                compared(variant, answer, NONE_REJECTED, rejected -> require(!rejected, "rejected"));
        boolean never =
                examiner.search(untilRejected.breaking(NONE_REJECTED), tries).failure() == null;
        return new Judged(never ? Catch.MISSED : Catch.PARTLY, failure.invariant());
    }

    private void alone(World world, S system, Exercise.Invariants<S> answer) {
        world.eventually(YOURS, () -> true); // An empty property is a poor answer, not a mistake in the scenario.
        Onlooker learner = (always, name, check) -> add(world, always, name, check);
        answer.invariants(learner.world(), system);
    }

    /**
     * Fails where the two disagree. Shrinking runs the checks of one name only, so the witnesses take {@code name}.
     * {@code onWrongRun} hears, for each run that breaks the goal, whether the learner rejected it.
     */
    private Scenario<?> compared(
            Variant<?, S> variant, Exercise.Invariants<S> answer, String name, Consumer<Boolean> onWrongRun) {
        return variant.scenario((world, system) -> {
            Witness yours = new Witness();
            Witness harm = new Witness();
            Map<String, Witness> wrong = new LinkedHashMap<>();
            goals.forEach(goal -> wrong.put(goal, new Witness()));
            Onlooker learner = (always, claim, check) -> add(world, always, name, yours.noting(claim + ": ", check));
            Onlooker teacher = (always, claim, check) -> {
                add(world, always, name, harm.noting("", check));
                if (wrong.containsKey(claim)) {
                    add(
                            world,
                            always && when == When.AT_ANY_STEP,
                            name,
                            wrong.get(claim).noting("", check));
                }
            };
            answer.invariants(learner.world(), system);
            trusted.accept(teacher.world(), system);
            wrong.forEach((goal, witness) -> world.eventually(goal, () -> witness.objectUnless(yours)));
            world.eventually(YOURS, () -> yours.objectUnless(harm));
            world.eventually(name, () -> {
                if (wrong.values().stream().anyMatch(witness -> witness.objection != null)) {
                    onWrongRun.accept(yours.objection != null);
                }
            });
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
                    objection = prefix
                            + Objects.requireNonNullElse(broken.getMessage(), "an assertion failed")
                                    .strip();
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

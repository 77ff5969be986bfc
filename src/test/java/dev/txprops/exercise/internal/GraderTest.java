package dev.txprops.exercise.internal;

import static dev.txprops.sim.Invariant.require;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Outcome;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Answers that must not pass, and what each is told. */
class GraderTest {
    private static final Job BORROW = new Job(true, 1);

    @Test
    void aPropertyThatAlwaysPassesIsShownAWrongRunAndAlwaysTheSame() {
        Exercise.Invariants<Branches> lenient = (world, branches) -> world.always("fine", () -> true);
        assertThat(unsolved(1, lenient))
                .contains("Caught 0 of 3. This run is wrong and your property accepted it", "4 steps")
                .isEqualTo(unsolved(1, lenient));
    }

    @Test
    void aPropertyThatAlwaysFailsIsShownACorrectRun() {
        assertThat(property((world, branches) -> world.always("never", () -> false)))
                .contains("Your property rejects this correct run");
    }

    @Test
    void tellingTheProtocolsApartEarnsNothing() {
        // The grader wires a broken client in a method of this name, so the property knows one when it sees one.
        assertThat(property((world, branches) -> {
                    boolean broken = StackWalker.getInstance()
                            .walk(frames -> frames.anyMatch(
                                    frame -> frame.getMethodName().contains("compared")));
                    world.eventually("not a broken client", () -> !broken);
                }))
                .contains("accepts the correct client", "Caught 0 of 3", "rejects this correct run");
    }

    @Test
    void aPropertyCannotAddActors() {
        assertThat(property((world, branches) -> world.actor("vandal", () -> {})))
                .contains("a property only watches");
    }

    @ParameterizedTest
    @EnumSource(Outcome.class)
    void aProtocolThatDoesNothingFails(Outcome claimed) {
        assertThat(protocol((store, limit) -> claimed)).contains("your client with no faults breaks");
    }

    @Test
    void aGeneratorMustBeVariedBoundedAndFair() {
        Shift rivals = new Shift(2, List.of(List.of(BORROW), List.of(BORROW), List.of(BORROW)));
        assertThat(generator(Arbitraries.just(rivals))).contains("Caught 3 of 3, but with only 1 different workload");
        assertThat(generator(Arbitraries.just(new Shift(-1, rivals.clients())))).contains("even the correct protocol");
        assertThat(generator(Arbitraries.just(new Shift(1, Collections.nCopies(7, List.of(BORROW))))))
                .contains("1 to 6 clients");
    }

    @Test
    void anExceptionIsReportedWithItsLine() {
        assertThat(List.of(
                        property((world, branches) -> mistake()),
                        property((world, branches) -> world.always("x", GraderTest::mistake)),
                        protocol((store, limit) -> mistake() ? Outcome.DONE : Outcome.REFUSED),
                        generator(Arbitraries.just(new Shift(1, List.of())).filter(shift -> mistake()))))
                .allSatisfy(text -> assertThat(text).contains("oops", "GraderTest.java:"));
    }

    @Test
    void anErrorIsReportedWithItsLine() {
        assertThat(List.of(
                        property((world, branches) -> require(false, "outside a check")),
                        property((world, branches) -> world.eventually("x", () -> overflow(0) > 0))))
                .allSatisfy(text -> assertThat(text).contains("Error", "GraderTest.java:"));
    }

    @Test
    void anEndlessLoopIsReportedWithItsLine() {
        AtomicBoolean testIsOver = new AtomicBoolean();
        System.setProperty("txprops.patienceMillis", "1000");
        try {
            assertThat(property((world, branches) -> world.always("x", () -> {
                        while (!testIsOver.get()) {
                            Thread.onSpinWait();
                        }
                    })))
                    .contains("endless loop", "GraderTest.java:");
        } finally {
            testIsOver.set(true);
            System.clearProperty("txprops.patienceMillis");
        }
    }

    private static boolean mistake() {
        throw new IllegalStateException("oops");
    }

    private static int overflow(int depth) {
        return depth < 0 ? 0 : 1 + overflow(depth + 1);
    }

    private static String property(Exercise.Invariants<Branches> answer) {
        return unsolved(1, answer);
    }

    private static String generator(Arbitrary<Shift> shifts) {
        return unsolved(2, (Exercise.Generator<Shift>) () -> shifts);
    }

    private static String protocol(BiFunction<KeyValueStore, Integer, Outcome> borrow) {
        return unsolved(4, (Exercise.Protocol<?>) () -> borrow);
    }

    private static String unsolved(int number, Exercise answer) {
        Grade grade = Sources.assignment(number).run(GraderTest.class, () -> answer, Assignment.Detail.WITH_STORIES);
        assertThat(grade.solved()).as(grade.text()).isFalse();
        return grade.text();
    }
}

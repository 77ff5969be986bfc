package dev.txprops.search.internal.exhaustive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.Keys;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The exhaustive search against numbers that come from elsewhere. */
class ExhaustiveTest {
    private final Simulator simulator = new Simulator();

    @AfterEach
    void close() {
        simulator.close();
    }

    @Test
    void threeActorsOfThreeStepsHaveTheMultinomialNumberOfSchedules() {
        Exhaustive.Coverage coverage = search(new Exhaustive(9, 0, 10_000, false), ExhaustiveTest::threeStrangers);

        // 9! / (3! 3! 3!)
        assertThat(coverage.runs()).isEqualTo(1_680);
        assertThat(coverage.isComplete()).isTrue();
    }

    @Test
    void reductionSkipsOrdersThatCannotMatter() {
        Exhaustive.Coverage coverage = search(new Exhaustive(9, 0, 10_000, true), ExhaustiveTest::threeStrangers);

        assertThat(coverage.runs()).isLessThan(100);
        assertThat(coverage.isComplete()).isTrue();
    }

    @Test
    void aSearchThatHitsABoundSaysSo() {
        Exhaustive.Coverage outOfRuns = search(new Exhaustive(9, 0, 1_679, false), ExhaustiveTest::threeStrangers);
        Exhaustive.Coverage outOfSteps = search(new Exhaustive(8, 0, 10_000, false), ExhaustiveTest::threeStrangers);

        assertThat(outOfRuns.finished()).isFalse();
        assertThat(outOfSteps.finished()).isTrue();
        assertThat(outOfSteps.isComplete()).isFalse();
    }

    /** TLC reports 288 distinct states for Gray and Lamport's TwoPhase.tla with three resource managers. */
    @Test
    void abstractTwoPhaseCommitHas288States() {
        Set<String> states = new HashSet<>();

        Exhaustive.Coverage coverage = search(new Exhaustive(100, 0, 1_000_000, true), world -> {
            AbstractTwoPhase model = new AbstractTwoPhase(world, 3);
            world.always("note the state", () -> {
                states.add(model.toString());
            });
        });

        assertThat(coverage.isComplete()).isTrue();
        assertThat(states).hasSize(288);
    }

    private static void threeStrangers(World world) {
        for (int i = 0; i < 3; i++) {
            Keys own = world.keys("store");
            world.actor("actor", () -> {
                KeyValue connection = own.connect();
                IntStream.range(0, 3).forEach(step -> connection.send(new Command.Add("n", 1)));
            });
            world.always("at most three", () -> own.count("n") <= 3);
        }
    }

    /** An action that is never enabled waits for ever, which is no failure in these models. */
    private Exhaustive.Coverage search(Exhaustive bounds, Consumer<World> wiring) {
        return bounds.shortest(
                simulator, Rules.DEFAULT, new Workload("", wiring, List::of), Progress.SILENT, failure -> false);
    }
}

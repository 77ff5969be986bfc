package dev.txprops.sim.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Definition;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** CI runs this on Java 17, which has only platform threads, and on Java 25, which has both kinds. */
class CarriersTest {
    private static final int RUNS = 8;

    @Test
    void aSupervisedActorIsOnAVirtualThreadFromJava24On() {
        assertThat(Simulator.supervised(CarriersTest::actorsThread).contains("VirtualThread"))
                .isEqualTo(Runtime.version().feature() >= 24)
                .isEqualTo(Simulator.usesVirtualThreads());
        assertThat(actorsThread()).isEqualTo("java.lang.Thread");
    }

    @Test
    void bothKindsGiveTheSameTraces() {
        for (Definition scenario : Registry.load(null).select(List.of())) {
            assertThat(Simulator.supervised(() -> traces(scenario)))
                    .as(scenario.name())
                    .hasSize(RUNS)
                    .isEqualTo(traces(scenario));
        }
    }

    private static String actorsThread() {
        StringBuilder type = new StringBuilder();
        try (Simulator simulator = new Simulator()) {
            simulator.run(
                    world -> {
                        world.actor(
                                "actor",
                                () -> type.append(
                                        Thread.currentThread().getClass().getName()));
                        world.eventually("it ran", () -> !type.isEmpty());
                    },
                    Rules.DEFAULT,
                    new Replay(List.of()));
        }
        return type.toString();
    }

    private record Run(List<Step> steps, Violation violation) {}

    private static List<Run> traces(Definition scenario) {
        List<Run> runs = new ArrayList<>();
        try (Simulator simulator = new Simulator()) {
            for (long seed = 0; seed < RUNS; seed++) {
                Workload workload =
                        scenario.generate(List.of(seed), List.of(seed)).get(0);
                Trace trace = simulator.run(workload.wiring(), scenario.rules(), new RandomScheduler(seed));
                runs.add(new Run(trace.steps(), trace.violation()));
            }
        }
        return runs;
    }
}

package dev.txprops.exercise.internal.rubric;

import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.Fault;
import dev.txprops.sim.World;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import net.jqwik.api.Arbitraries;

/**
 * A protocol, correct or broken, with the workloads and faults to run it under.
 *
 * @param name as it reads in a grade: "a client that borrows without WATCH"
 * @param workloads the smallest first
 * @param wiring builds the world, without invariants, and returns the handles that invariants read
 */
record Variant<W, S>(String name, List<W> workloads, BiFunction<World, W, S> wiring, List<Fault> faults) {
    Variant(String name, List<W> workloads, BiFunction<World, W, S> wiring, Fault... faults) {
        this(name, workloads, wiring, List.of(faults));
    }

    Scenario<W> scenario(BiConsumer<World, S> invariants) {
        @SuppressWarnings("unchecked")
        Class<W> type = (Class<W>) workloads.get(0).getClass();
        return Scenario.of(
                        name,
                        type,
                        Arbitraries.of(workloads),
                        (world, workload) -> invariants.accept(world, wiring.apply(world, workload)))
                .withSmallWorkloads(workloads.subList(0, 1))
                .withFaults(faults.toArray(Fault[]::new));
    }
}

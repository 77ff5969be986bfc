package dev.txprops.search.internal;

import dev.txprops.sim.World;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One input to a scenario.
 *
 * @param wiring builds the world for this value
 * @param smaller candidates to try in its place, the boldest first
 */
public record Workload(Object value, Consumer<World> wiring, Supplier<List<Workload>> smaller) {}

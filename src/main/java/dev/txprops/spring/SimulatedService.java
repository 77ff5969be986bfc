package dev.txprops.spring;

import dev.txprops.sim.Database;
import dev.txprops.sim.Node;
import dev.txprops.sim.Redis;
import dev.txprops.sim.World;

/**
 * The application of a {@link Simulated} test, for a scenario's wiring. Once it is started in a world, its beans work
 * in that world's wiring, actors and invariants. All runs share those beans, so their fields must hold no state.
 *
 * <p>Only txprops implements this interface.
 */
public interface SimulatedService {
    /**
     * Adds an instance of the service, as a node with executors and in-memory caches of its own. Instances in one world
     * share the database.
     */
    Node start(World world);

    /** As {@link #start(World)}, for a service that uses Redis. */
    Node start(World world, Redis redis);

    /** Returns the database of the current run, for the wiring and for invariants. */
    Database database();
}

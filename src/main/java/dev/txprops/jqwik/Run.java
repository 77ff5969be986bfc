package dev.txprops.jqwik;

import dev.txprops.sim.Fault;
import dev.txprops.sim.Inconclusive;
import java.util.List;

/**
 * A generated workload and schedule, as the parameter of a jqwik property. When the property fails, both are shrunk,
 * and the failure prints as their story. A property that passes without having seen each {@code sometimes}
 * condition and each declared fault fails as {@link Inconclusive}. Only txprops implements this interface.
 */
public interface Run {
    /**
     * Runs the case under every invariant.
     *
     * @throws AssertionError if one breaks, an actor throws, or the run cannot end
     */
    void check();

    /**
     * Runs the case under one invariant.
     *
     * @param invariant its name
     * @throws AssertionError if it breaks, an actor throws, or the run cannot end
     */
    void check(String invariant);

    /**
     * Says which faults struck, for jqwik's statistics.
     *
     * @return the faults of the last {@code check}, in order
     * @throws IllegalStateException before any {@code check}
     */
    List<Fault> faults();

    /**
     * Says whether this run showed a condition, for jqwik's statistics. The first call runs the case once more.
     *
     * @param sometimes the name of a {@code sometimes} condition
     * @return whether it was true after some step of the last {@code check}; false if this run has no such condition
     * @throws IllegalStateException before any {@code check}
     */
    boolean saw(String sometimes);
}

package dev.txprops.jqwik;

import dev.txprops.sim.Inconclusive;

/**
 * A generated workload and schedule, as the parameter of a jqwik property. When the property fails, jqwik shrinks both,
 * and the failure's message tells the story. A property that passes without having seen each {@code sometimes}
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
}

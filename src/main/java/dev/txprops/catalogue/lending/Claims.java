package dev.txprops.catalogue.lending;

import dev.txprops.sim.Invariant;

/** Another name for {@link Invariant}, which new code should import. */
public final class Claims {
    private Claims() {}

    /** As {@link Invariant#require}. */
    public static void require(boolean claim, String otherwise, Object... values) {
        Invariant.require(claim, otherwise, values);
    }
}

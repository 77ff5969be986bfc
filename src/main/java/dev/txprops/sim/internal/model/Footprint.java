package dev.txprops.sim.internal.model;

/**
 * What a step read and wrote, a bit for each node's memory and each store. Past 64 of them bits are shared, which can
 * only make two steps look dependent, never independent.
 */
public record Footprint(long reads, long writes) {
    public static final long EVERYTHING = -1L;

    /** Conflicts with every step. */
    public static final Footprint GLOBAL = new Footprint(EVERYTHING, EVERYTHING);

    /** Whether the order of the two steps can matter. */
    public boolean conflictsWith(Footprint other) {
        return (writes & (other.reads | other.writes)) != 0 || (reads & other.writes) != 0;
    }
}

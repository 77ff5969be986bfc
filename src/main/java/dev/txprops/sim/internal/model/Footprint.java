package dev.txprops.sim.internal.model;

/**
 * What a step read and wrote: a bit for each node's memory and each store, and a bit for each key within a store. Bits
 * are shared once there are more than 64, which can only make two steps look dependent, never independent.
 *
 * @param failed whether a fault threw an exception at an actor in this step
 */
public record Footprint(long reads, long writes, long keysRead, long keysWritten, boolean failed) {
    public static final long EVERYTHING = -1L;

    /** Conflicts with every step. */
    public static final Footprint GLOBAL = new Footprint(EVERYTHING, EVERYTHING, EVERYTHING, EVERYTHING, false);

    /** The same step, but conflicting with every other. */
    public Footprint everywhere() {
        return new Footprint(EVERYTHING, EVERYTHING, EVERYTHING, EVERYTHING, failed);
    }

    /** Whether the order of the two steps can matter. */
    public boolean conflictsWith(Footprint other) {
        return conflict(reads, writes, other.reads, other.writes)
                || conflict(keysRead, keysWritten, other.keysRead, other.keysWritten);
    }

    private static boolean conflict(long reads, long writes, long otherReads, long otherWrites) {
        return (writes & (otherReads | otherWrites)) != 0 || (reads & otherWrites) != 0;
    }
}

package dev.txprops.sim.internal.runtime;

/**
 * Something that steps can share: a store, a history, or a node's memory. Whoever uses one says so here, and the
 * exhaustive search relies on it: two steps that use no resource in common are tried in one order only.
 */
public final class Resource {
    final Signal signal;
    private final Accesses accesses;
    private final long bit;

    Resource(Accesses accesses, long bit) {
        this.accesses = accesses;
        this.bit = bit;
        this.signal = newSignal();
    }

    /** The current step depends on this resource. */
    public void read() {
        depend();
        signal.watch();
    }

    /** As {@link #read}, for what is no part of its content, so that no background pass waits for it. */
    public void depend() {
        accesses.reads |= bit;
    }

    /** The current step may change what another does with it, if only by taking a lock. */
    public void write() {
        accesses.writes |= bit;
    }

    /** As {@link #write}, and what invariants can see of it is new. */
    public void change() {
        write();
        accesses.changes |= bit;
    }

    /** Its content is really different, so the background passes that read it must run again. */
    public void wakePasses() {
        signal.raise();
    }

    /** For a store that tells its parts apart, and so never calls {@link #wakePasses}. */
    public Signal newSignal() {
        return new Signal(accesses, this);
    }

    public boolean changedInThisStep() {
        return (accesses.changes & bit) != 0;
    }
}

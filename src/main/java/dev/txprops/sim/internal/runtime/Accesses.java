package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Footprint;

/** What the current step has done to the {@link Resource}s, a bit for each. */
final class Accesses {
    long reads;
    long writes;
    long changes;
    private int resources;

    Resource newResource() {
        return new Resource(this, 1L << resources++);
    }

    void beginStep() {
        reads = writes = changes = 0;
    }

    void changeEverything() {
        writes = changes = Footprint.EVERYTHING;
    }

    Footprint footprint() {
        return new Footprint(reads, writes);
    }
}

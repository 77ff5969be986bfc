package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Footprint;
import org.jspecify.annotations.Nullable;

/** What the current step has done to the {@link Resource}s, a bit for each. */
final class Accesses {
    long reads;
    long writes;
    long changes;

    /** The background pass for which the code that runs now works, if any. */
    @Nullable
    Pass pass;

    private int resources;

    Resource newResource() {
        return new Resource(this, 1L << resources++);
    }

    void beginStep() {
        reads = writes = changes = 0;
    }

    void writeEverything() {
        writes = Footprint.EVERYTHING;
    }

    Footprint footprint() {
        return new Footprint(reads, writes);
    }
}

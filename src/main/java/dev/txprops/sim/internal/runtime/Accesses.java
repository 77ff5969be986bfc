package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Footprint;
import org.jspecify.annotations.Nullable;

/** What the current step has done to the {@link Resource}s, a bit for each. */
final class Accesses {
    long reads;
    long writes;
    long changes;
    long keysRead;
    long keysWritten;
    boolean failed;
    final Fingerprint fingerprint;

    /** The background pass for which the code that runs now works, if any. */
    @Nullable
    Pass pass;

    private int resources;

    Accesses(Fingerprint fingerprint) {
        this.fingerprint = fingerprint;
    }

    Resource newResource() {
        Resource resource = new Resource(this, resources++);
        if (fingerprint.isOn()) {
            fingerprint.resources.add(resource);
        }
        return resource;
    }

    void beginStep() {
        reads = writes = changes = keysRead = keysWritten = 0;
        failed = false;
    }

    void writeEverything() {
        writes = Footprint.EVERYTHING;
    }

    Footprint footprint() {
        return new Footprint(reads, writes, keysRead, keysWritten, failed);
    }
}

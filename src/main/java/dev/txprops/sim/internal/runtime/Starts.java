package dev.txprops.sim.internal.runtime;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds out for which actors it can matter when they start, from what they use before their first step. */
final class Starts {
    private final Accesses accesses;
    private final Set<String> sensitive;
    private @Nullable Task starting;
    private long earlierReads;
    private long earlierWrites;

    Starts(Accesses accesses, Set<String> sensitive) {
        this.accesses = accesses;
        this.sensitive = sensitive;
    }

    void begin(Task task) {
        starting = task;
        earlierReads = accesses.reads;
        earlierWrites = accesses.writes;
        accesses.reads = accesses.writes = 0;
    }

    /** Hears that the task that was running has stopped. */
    void end() {
        if (starting != null) {
            if ((accesses.reads | accesses.writes) != 0 || starting.host().isShared()) {
                sensitive.add(starting.name());
            }
            accesses.reads |= earlierReads;
            accesses.writes |= earlierWrites;
            starting = null;
        }
    }
}

package dev.txprops.sim.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes every choice that the real world would make by chance. */
@FunctionalInterface
public interface Scheduler {
    /**
     * Returns one of {@code enabled}, or null to cut the run short. The first is never a fault, and always picking it
     * is the default schedule: stay with one actor while it can move, then take the one that has waited longest.
     */
    @Nullable
    Choice pick(List<Choice> enabled);

    /** Whether to hold an actor back until its {@link Move#START} is picked. Otherwise it starts at once. */
    default boolean startsLate(String actor) {
        return false;
    }

    /** Hears what the last choice touched. */
    default void took(Footprint footprint) {}
}

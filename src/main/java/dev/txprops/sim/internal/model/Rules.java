package dev.txprops.sim.internal.model;

import dev.txprops.sim.Fault;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of a run.
 *
 * @param stepLimit from half of it on, faults stop and the schedule is fair
 * @param invariant the only invariant to check, or null for all
 * @param seen the {@code sometimes} conditions that need no more watching
 */
public record Rules(
        Set<Fault> faults,
        int maxFaults,
        int stepLimit,
        @Nullable String invariant,
        Predicate<String> seen) {
    public static final Rules DEFAULT = new Rules(Set.of(), 3, 2000, null, name -> true);

    public Rules withFaults(Set<Fault> faults) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen);
    }

    public Rules withMaxFaults(int maxFaults) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen);
    }

    public Rules withStepLimit(int stepLimit) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen);
    }

    public Rules checking(@Nullable String invariant) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen);
    }

    public Rules ignoringSeen(Predicate<String> seen) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen);
    }
}

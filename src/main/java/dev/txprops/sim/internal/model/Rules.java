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
 * @param stateless whether the scenario promises that no plain variable outlives a task, or is shared by two
 */
public record Rules(
        Set<Fault> faults,
        int maxFaults,
        int stepLimit,
        @Nullable String invariant,
        Predicate<String> seen,
        boolean stateless) {
    public static final Rules DEFAULT = new Rules(Set.of(), 3, 2000, null, name -> true, false);

    public Rules withFaults(Set<Fault> faults) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, stateless);
    }

    public Rules withMaxFaults(int maxFaults) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, stateless);
    }

    public Rules withStepLimit(int stepLimit) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, stateless);
    }

    public Rules checking(@Nullable String invariant) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, stateless);
    }

    public Rules ignoringSeen(Predicate<String> seen) {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, stateless);
    }

    public Rules withStatelessNodes() {
        return new Rules(faults, maxFaults, stepLimit, invariant, seen, true);
    }
}

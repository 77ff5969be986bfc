package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every run of one workload, within bounds.
 *
 * @param maxFaults the scenario's own bound holds too
 * @param reduced whether to skip runs that reach no new state
 */
public record Exhaustive(int maxSteps, int maxFaults, long maxRuns, boolean reduced, int workers) {
    /** How often time may pass during an outage or a partition. With no bound, a retry loop would never be done. */
    public static final int MOST_WAITS = 2;

    /**
     * What a search covered.
     *
     * @param finished whether it ran out of schedules, not of its budget
     * @param cutRuns how many runs were stopped at the bound on steps
     * @param cutWaits whether an outage or a partition was ended at {@link #MOST_WAITS}
     * @param merged whether it relied on the promise that nodes are stateless
     */
    public record Coverage(
            Workload workload,
            Exhaustive bounds,
            long runs,
            boolean finished,
            long cutRuns,
            boolean cutWaits,
            boolean merged,
            @Nullable Failure failure) {
        /** Whether every run within the bounds on faults was followed to its end. */
        public boolean isComplete() {
            return finished && cutRuns == 0;
        }
    }

    /** On one thread. */
    public Exhaustive(int maxSteps, int maxFaults, long maxRuns, boolean reduced) {
        this(maxSteps, maxFaults, maxRuns, reduced, 1);
    }

    public Exhaustive withWorkers(int workers) {
        return new Exhaustive(maxSteps, maxFaults, maxRuns, reduced, workers);
    }

    /** Stops at the first failure. */
    public Coverage first(Simulator simulator, Rules rules, Workload workload, Progress progress) {
        return new Walk(within(rules), MOST_WAITS, rules, workload).search(simulator, progress, failure -> true, true);
    }

    /**
     * Goes on below each failure that is {@code wanted}. If it finishes, there is none shorter than the last: only the
     * bound on steps ends an outage here.
     */
    public Coverage shortest(
            Simulator simulator, Rules rules, Workload workload, Progress progress, Predicate<Failure> wanted) {
        return new Walk(within(rules), Integer.MAX_VALUE, rules, workload).search(simulator, progress, wanted, false);
    }

    private Exhaustive within(Rules rules) {
        return new Exhaustive(maxSteps, Math.min(maxFaults, rules.maxFaults()), maxRuns, reduced, workers);
    }
}

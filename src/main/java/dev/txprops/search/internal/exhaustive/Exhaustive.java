package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Every run of one workload, within bounds.
 *
 * @param reduced whether to skip runs that only reorder independent steps
 */
public record Exhaustive(int maxSteps, int maxFaults, long maxRuns, boolean reduced) {
    /**
     * What a search covered.
     *
     * @param finished whether it ran out of schedules, not of its budget
     * @param cutRuns how many runs were stopped at the bound on steps
     */
    public record Coverage(
            Workload workload,
            Exhaustive bounds,
            long runs,
            boolean finished,
            long cutRuns,
            @Nullable Failure failure) {
        /** Whether every run within the bound on faults was followed to its end. */
        public boolean isComplete() {
            return finished && cutRuns == 0;
        }
    }

    /** Stops at the first failure. */
    public Coverage first(Simulator simulator, Rules rules, Workload workload, Progress progress) {
        return search(simulator, rules, workload, progress, failure -> true, true);
    }

    /** Goes on below each failure that is {@code wanted}. If it finishes, there is none shorter than the last. */
    public Coverage shortest(
            Simulator simulator, Rules rules, Workload workload, Progress progress, Predicate<Failure> wanted) {
        return search(simulator, rules, workload, progress, wanted, false);
    }

    private Coverage search(
            Simulator simulator,
            Rules rules,
            Workload workload,
            Progress progress,
            Predicate<Failure> wanted,
            boolean stopAtFirst) {
        if (maxFaults > rules.maxFaults()) {
            return new Exhaustive(maxSteps, rules.maxFaults(), maxRuns, reduced)
                    .search(simulator, rules, workload, progress, wanted, stopAtFirst);
        }
        // Past half the step limit a run no longer asks its scheduler.
        Rules bounded = rules.withMaxFaults(maxFaults).withStepLimit(Math.max(rules.stepLimit(), 2 * maxSteps + 4));
        SleepSets walk = new SleepSets(maxSteps, reduced);
        Failure best = null;
        long runs = 0;
        boolean more = maxSteps >= 0;
        while (more && runs < maxRuns && !progress.cancelled() && !(stopAtFirst && best != null)) {
            runs++;
            Optional<Failure> failure = Failure.of(workload, simulator.run(workload.wiring(), bounded, walk))
                    .filter(wanted);
            if (failure.isPresent()) {
                best = failure.get();
                walk.maxSteps = best.size().steps() - 1;
            }
            more = walk.backtrack();
        }
        return new Coverage(workload, this, runs, !more, walk.cutRuns, best);
    }
}

package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.search.internal.random.RandomSearch;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Tries for a smaller failure of one invariant, on a budget that is counted in runs and never in time. */
final class Trials {
    /** A run this long counts double, and so on, which keeps the shrinking of very long runs in bounds. */
    private static final int STEPS_A_RUN = 200;

    private final Simulator simulator;
    private final Rules rules;
    private final Progress progress;
    private long budget;

    /** {@code rules} name the invariant. */
    Trials(Simulator simulator, Rules rules, Progress progress, long budget) {
        this.simulator = simulator;
        this.rules = rules;
        this.progress = progress;
        this.budget = budget;
    }

    boolean mayGoOn() {
        return budget > 0 && !progress.cancelled();
    }

    /** Edits the schedule for as long as any edit makes it smaller. */
    Failure trim(Failure failure) {
        Failure best = failure;
        List<Supplier<List<Choice>>> edits = Edits.of(best.trace().schedule());
        Set<List<Choice>> tried = new HashSet<>();
        // Going on from the same place after a success saves trying the bold edits again and again.
        for (int next = 0, misses = 0; misses < edits.size() && mayGoOn(); ) {
            next %= edits.size();
            List<Choice> edited = edits.get(next).get();
            Failure found =
                    tried.add(edited) ? replay(best.workload(), edited, best).orElse(best) : best;
            if (found.size().compareTo(best.size()) < 0) {
                best = found;
                edits = Edits.of(best.trace().schedule());
                misses = 0;
            } else {
                next++;
                misses++;
            }
        }
        return best;
    }

    /** Follows {@code schedule}, for no more steps than {@code toBeat} has. */
    Optional<Failure> replay(Workload workload, List<Choice> schedule, Failure toBeat) {
        return run(
                workload,
                new LooseReplay(schedule),
                toBeat.isEndless() ? Integer.MAX_VALUE : toBeat.size().steps());
    }

    /** Searches afresh with up to {@code tries} schedules, and returns the smallest of the first few failures, trimmed. */
    Optional<Failure> search(Workload workload, int tries, int failures) {
        List<Failure> found = new ArrayList<>();
        for (int seed = 0; seed < tries && found.size() < failures && mayGoOn(); seed++) {
            run(workload, new RandomScheduler(RandomSearch.seedOfRun(0, "", seed)), Integer.MAX_VALUE)
                    .map(this::trim)
                    .ifPresent(found::add);
        }
        return found.stream().min(Comparator.comparing(Failure::size));
    }

    private Optional<Failure> run(Workload workload, Scheduler scheduler, int maxSteps) {
        int[] steps = {0};
        try {
            Trace trace = simulator.run(workload.wiring(), rules, enabled -> {
                Choice pick = scheduler.pick(enabled);
                return Choice.FINISH.equals(pick) || steps[0]++ < maxSteps ? pick : null;
            });
            return Failure.of(workload, trace)
                    .filter(failure -> failure.invariant().equals(rules.invariant()));
        } catch (Inconclusive mistake) {
            // The failure in hand stands, whatever is wrong with a candidate. Such a run may have been slow.
            budget /= 2;
            return Optional.empty();
        } finally {
            budget -= 1 + steps[0] / STEPS_A_RUN;
        }
    }
}

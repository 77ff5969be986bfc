package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Determinism;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Footprint;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A depth-first walk over every schedule, one run at a time. Once a choice has been explored it <em>sleeps</em> in the
 * sibling branches until a step that conflicts with it is taken, since until then it could only reorder what was seen.
 * That drops orders but no state, so no invariant can be missed.
 */
final class SleepSets implements Scheduler {
    /** One point of choice on the current path. */
    private static final class Fork {
        final List<Choice> enabled;
        final Map<Choice, Footprint> asleep = new HashMap<>();
        Choice taken = Choice.FINISH;
        Footprint footprint = Footprint.GLOBAL;

        Fork(List<Choice> enabled) {
            this.enabled = enabled;
        }
    }

    /** The most steps that a run may take. It may be lowered between runs. */
    int maxSteps;
    /** How many runs wanted to go on past {@link #maxSteps}. */
    long cutRuns;

    private final boolean reduced;
    private final List<Fork> path = new ArrayList<>();
    private int depth;

    SleepSets(int maxSteps, boolean reduced) {
        this.maxSteps = maxSteps;
        this.reduced = reduced;
    }

    @Override
    public @Nullable Choice pick(List<Choice> enabled) {
        if (depth == path.size()) {
            Fork fork = new Fork(enabled);
            if (reduced && depth > 0) {
                Fork parent = path.get(depth - 1);
                fork.asleep.putAll(parent.asleep);
                fork.asleep.values().removeIf(parent.footprint::conflictsWith);
            }
            if (depth >= maxSteps && !enabled.equals(List.of(Choice.FINISH))) {
                cutRuns++;
            }
            if (!takeNext(fork, depth)) {
                return null;
            }
            path.add(fork);
        }
        Fork fork = path.get(depth++);
        if (!fork.enabled.equals(enabled)) {
            throw Determinism.broken(depth, fork.enabled, enabled);
        }
        return fork.taken;
    }

    @Override
    public void took(Footprint footprint) {
        path.get(depth - 1).footprint = footprint;
    }

    /** Prepares the next run. Returns false if there is none left. */
    boolean backtrack() {
        depth = 0;
        while (!path.isEmpty()) {
            int last = path.size() - 1;
            Fork fork = path.get(last);
            fork.asleep.put(fork.taken, fork.footprint);
            if (takeNext(fork, last)) {
                return true;
            }
            path.remove(last);
        }
        return false;
    }

    private boolean takeNext(Fork fork, int stepsSoFar) {
        for (Choice choice : fork.enabled) {
            int steps = stepsSoFar + (choice.move() == Move.FINISH ? 0 : 1);
            if (steps <= maxSteps && !fork.asleep.containsKey(choice)) {
                fork.taken = choice;
                fork.footprint = Footprint.GLOBAL;
                return true;
            }
        }
        return false;
    }
}

package dev.txprops.search.internal.exhaustive;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Digest;
import dev.txprops.sim.internal.model.Footprint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What a search has yet to explore, and the states that it has seen. It changes only between rounds of runs. */
final class Frontier {
    /** A point of choice as one run met it. The fingerprint is 0 unless states are merged. */
    record Visit(List<Choice> enabled, long fingerprint) {
        static Visit of(List<Choice> enabled, long state) {
            long choices = 0;
            for (Choice choice : enabled) {
                choices += Digest.mix(
                        Digest.of(choice.actor()), choice.move().name().hashCode());
            }
            return new Visit(enabled, Digest.mix(state, choices));
        }
    }

    /** All that follows a state has been taken care of, but for the runs that begin with a choice that was asleep. */
    private record Seen(int steps, List<Choice> asleep) {}

    /** The fact that is the number of steps so far. It matters only once the bound on steps has cut some run. */
    static final String STEPS = "steps";

    final boolean reduced;
    final Map<Long, OptionalLong> contents = new ConcurrentHashMap<>();

    /** The most steps that a run may take. It may be lowered between rounds. */
    int maxSteps;
    /** How many runs wanted to go on past {@link #maxSteps}. */
    long cutRuns;
    /** Whether some outage or partition could have lasted longer. */
    boolean cutWaits;

    private final int maxWaits;
    private final boolean merging;
    private final boolean stepsMatter;
    /** Every run can be reordered to begin with a private step, though it may then take longer to get somewhere. */
    private final boolean privateStepsGoFirst;

    private final Deque<Fork> forks = new ArrayDeque<>();
    private final Map<Long, Seen> seen = new HashMap<>();
    private boolean begun;

    Frontier(int maxSteps, Walk.Goal goal, boolean reduced, Lessons lessons) {
        this.maxSteps = maxSteps;
        this.maxWaits = goal.maxWaits();
        this.reduced = reduced;
        this.merging = lessons.merging();
        this.stepsMatter = lessons.facts.contains(STEPS);
        this.privateStepsGoFirst = goal.firstWillDo() && !stepsMatter;
    }

    /** Leaves only the runs that are shorter than a failure that has been found. */
    void lowerMaxSteps(int steps) {
        maxSteps = steps;
        cutRuns++;
    }

    boolean isEmpty() {
        while (!forks.isEmpty() && isSpent(forks.element())) {
            forks.pop();
        }
        return begun && forks.isEmpty();
    }

    /** Takes out up to {@code most} forks, the deepest first, so that few are ever waiting. Null is the very start. */
    List<@Nullable Fork> take(int most) {
        List<@Nullable Fork> taken = new ArrayList<>();
        if (!begun) {
            begun = true;
            taken.add(null);
        }
        while (taken.size() < most && !isEmpty()) {
            taken.add(forks.pop());
        }
        return taken;
    }

    private boolean isSpent(Fork fork) {
        fork.open.removeIf(choice -> isTooLong(fork, choice));
        return fork.open.isEmpty();
    }

    private boolean isTooLong(Fork fork, Choice choice) {
        return fork.steps + (choice.move().isStep() ? 1 : 0) > maxSteps;
    }

    /** The fork that follows a choice, with what is left to explore there. It changes nothing, so any thread may ask. */
    Fork fork(@Nullable Fork parent, Choice via, Footprint footprint, Visit visit) {
        Fork fork = parent == null ? new Fork(visit.enabled) : new Fork(parent, via, footprint, visit.enabled);
        Seen before = seenBefore(fork, visit);
        for (Choice choice : before == null ? fork.enabled : before.asleep) {
            if (!fork.asleep.containsKey(choice) && !isTooLong(fork, choice) && !waitsTooLong(fork, choice)) {
                fork.open.add(choice);
            }
        }
        if (before != null) {
            fork.asleep.keySet().retainAll(before.asleep);
        }
        Collections.reverse(fork.open);
        return fork;
    }

    private boolean waitsTooLong(Fork fork, Choice choice) {
        if (choice.move().isTheWorlds()) {
            return fork.waits >= maxWaits && Fork.isAWait(choice);
        }
        return !fork.failures.isEmpty() && Collections.frequency(fork.failures, choice.strand()) >= maxWaits;
    }

    /** A state that was seen only further into a run had fewer steps left, so it counts as new. */
    private @Nullable Seen seenBefore(Fork fork, Visit visit) {
        Seen before = merging ? seen.get(key(fork, visit)) : null;
        return before != null && before.steps <= depth(fork) ? before : null;
    }

    private int depth(Fork fork) {
        return stepsMatter ? fork.steps : 0;
    }

    private long key(Fork fork, Visit visit) {
        return Digest.mix(visit.fingerprint, Digest.mix(Digest.mix(fork.faults, fork.waits), fork.failures.hashCode()));
    }

    /** Takes in what a run found after it left the known paths. Another of its round may have got there first. */
    void record(Probe probe) {
        Fork fork = probe.from;
        int choice = 0;
        Choice via = Choice.FINISH;
        Footprint footprint = Footprint.GLOBAL;
        for (int next = 0; ; next++) {
            if (fork != null) {
                if (choice == probe.taken.size() || !fork.open.remove(probe.taken.get(choice))) {
                    forks.push(fork);
                    return;
                }
                via = probe.taken.get(choice);
                footprint = choice < probe.footprints.size() ? probe.footprints.get(choice) : Footprint.GLOBAL;
                if (privateStepsGoFirst && probe.privateSteps.get(choice)) {
                    fork.open.clear();
                }
                choice++;
            }
            Fork child = next < probe.visits.size() ? visit(fork, via, footprint, probe.visits.get(next)) : null;
            if (fork != null && !fork.open.isEmpty()) {
                fork.asleep.put(via, footprint);
                forks.push(fork);
            }
            if (child == null) {
                return;
            }
            fork = child;
        }
    }

    private Fork visit(@Nullable Fork parent, Choice via, Footprint footprint, Visit visit) {
        Fork fork = fork(parent, via, footprint, visit);
        Seen before = seenBefore(fork, visit);
        if (before == null) {
            cutRuns += fork.enabled.stream().anyMatch(choice -> isTooLong(fork, choice)) ? 1 : 0;
            cutWaits |= fork.enabled.stream().anyMatch(choice -> waitsTooLong(fork, choice));
        }
        if (merging && (before == null || before.steps == depth(fork))) {
            seen.put(
                    key(fork, visit),
                    new Seen(
                            depth(fork),
                            List.copyOf(fork.enabled.stream()
                                    .filter(fork.asleep::containsKey)
                                    .toList())));
        }
        return fork;
    }
}

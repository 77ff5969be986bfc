package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Tells a run that goes round in circles from one that is merely long. */
final class EndlessLoop {
    private EndlessLoop() {}

    /**
     * If the last quarter of the run did only what the quarter before had done, cuts {@code entries} down to the way
     * into the loop and one turn of it, and returns the length of that turn. Otherwise returns 0.
     */
    static int keepOneTurn(List<Entry> entries) {
        // How long a wait lasts depends on the other sleepers, so all waits count as the same step.
        List<String> steps = entries.stream()
                .map(Entry::toStep)
                .map(step -> step.kind() == Step.Kind.TIME ? "" : step.summary())
                .toList();
        int size = steps.size();
        Set<String> loop = new HashSet<>(steps.subList(size - size / 4, size));
        if (!loop.equals(new HashSet<>(steps.subList(size - size / 2, size - size / 4)))) {
            return 0;
        }
        int start = size;
        while (start > 0
                && loop.contains(steps.get(start - 1))
                && !entries.get(start - 1).choice.isFault()) {
            start--;
        }
        List<Entry> turn = new ArrayList<>();
        for (int i = start; i < size; i++) {
            if (loop.remove(steps.get(i))) {
                turn.add(entries.get(i));
            }
        }
        entries.subList(start, size).clear();
        entries.addAll(turn);
        return turn.size();
    }
}

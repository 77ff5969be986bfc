package dev.txprops.sim.internal.model;

import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a list of choices, skipping those that have become impossible, and then the default schedule. */
public final class Replay implements Scheduler {
    private final Iterator<Choice> choices;
    private int stepsLeft;

    public Replay(List<Choice> choices) {
        this(choices, Integer.MAX_VALUE);
    }

    /** Cuts the run short rather than take more than {@code maxSteps} steps. */
    public Replay(List<Choice> choices, int maxSteps) {
        this.choices = choices.iterator();
        this.stepsLeft = maxSteps;
    }

    @Override
    public @Nullable Choice pick(List<Choice> enabled) {
        Choice pick = next(enabled);
        return pick.move() == Move.FINISH || stepsLeft-- > 0 ? pick : null;
    }

    private Choice next(List<Choice> enabled) {
        while (choices.hasNext()) {
            Choice choice = choices.next();
            if (enabled.contains(choice)) {
                return choice;
            }
        }
        return enabled.get(0);
    }
}

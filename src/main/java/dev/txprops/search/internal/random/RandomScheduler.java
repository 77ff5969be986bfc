package dev.txprops.search.internal.random;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * A schedule drawn from one seed. The seed also picks the run's temperament: which faults are on, when they strike,
 * and how actors take turns. No one setting reaches every bug, so each run has its own.
 */
public final class RandomScheduler implements Scheduler {
    private final Dice dice;
    private final Turns turns;
    private final Strikes strikes;
    private int step;

    public RandomScheduler(long seed) {
        dice = new Dice(seed);
        turns = new Turns(dice);
        strikes = new Strikes(dice, seed);
    }

    /** A steady chance of a fault spends all of them early in a long run, so one run in three asks for its length. */
    public RandomScheduler fittedTo(IntSupplier length) {
        if (dice.oneIn(3)) {
            int steps = Math.max(1, length.getAsInt());
            turns.spreadOver(steps);
            strikes.spreadOver(steps);
        }
        return this;
    }

    @Override
    public Choice pick(List<Choice> enabled) {
        int firstFault = 1;
        while (firstFault < enabled.size() && !enabled.get(firstFault).isFault()) {
            firstFault++;
        }
        List<Choice> steps = enabled.subList(0, firstFault);
        Choice fault = strikes.pick(enabled.subList(firstFault, enabled.size()), step++);
        if (fault == null) {
            return turns.pick(steps);
        }
        turns.after(fault, steps);
        return fault;
    }
}

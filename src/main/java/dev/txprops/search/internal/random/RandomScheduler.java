package dev.txprops.search.internal.random;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;

/**
 * A schedule drawn from one seed. The seed also picks the run's temperament: which faults are on, when they strike,
 * and how actors take turns. No one setting reaches every bug, so each run has its own.
 */
public final class RandomScheduler implements Scheduler {
    private static final List<Double> CHANCES_OF_A_LATE_START = List.of(0.0, 0.0, 0.0, 0.3, 0.7, 1.0);

    private final Dice dice;
    private final Turns turns;
    private final Strikes strikes;
    private final Spells spells;
    private final double lateStartChance;
    private int stepLimit = Rules.DEFAULT.stepLimit();
    private int step;

    public RandomScheduler(long seed) {
        dice = new Dice(seed);
        turns = new Turns(dice);
        strikes = new Strikes(dice, seed);
        spells = new Spells(dice);
        lateStartChance = dice.any(CHANCES_OF_A_LATE_START);
    }

    /** A steady chance of a fault spends all of them early in a long run, so one run in three asks for its length. */
    public RandomScheduler fittedTo(Rules rules, IntSupplier length) {
        stepLimit = rules.stepLimit();
        if (dice.oneIn(3)) {
            int steps = Math.max(1, length.getAsInt());
            turns.spreadOver(steps);
            strikes.spreadOver(steps);
        }
        return this;
    }

    @Override
    public boolean startsLate(String actor) {
        return dice.chance(lateStartChance);
    }

    @Override
    public Choice pick(List<Choice> enabled) {
        int firstFault = 0;
        boolean inSpell = false;
        while (firstFault < enabled.size() && !enabled.get(firstFault).isFault()) {
            inSpell |= enabled.get(firstFault++).move().endsFault();
        }
        boolean noFaults = firstFault == enabled.size();
        List<Choice> ordinary = noFaults ? enabled : enabled.subList(0, firstFault);
        Choice pick = noFaults ? null : strikes.pick(enabled.subList(firstFault, enabled.size()), step);
        if (pick != null) {
            turns.after(pick, ordinary);
        } else {
            pick = inSpell ? duringASpell(ordinary) : turns.pick(ordinary);
        }
        step += pick.move().isStep() ? 1 : 0;
        return pick;
    }

    private Choice duringASpell(List<Choice> ordinary) {
        List<Choice> ends = new ArrayList<>();
        List<Choice> others = new ArrayList<>();
        ordinary.forEach(choice -> (choice.move().endsFault() ? ends : others).add(choice));
        Choice end = others.isEmpty() ? dice.any(ends) : spells.pick(ends, step, stepLimit);
        if (end == null) {
            return turns.pick(others);
        }
        spells.ended(end);
        return end;
    }
}

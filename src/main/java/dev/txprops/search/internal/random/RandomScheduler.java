package dev.txprops.search.internal.random;

import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * A schedule drawn from one seed. The seed also picks the run's temperament: which faults are on, how often they
 * strike, and how actors take turns. No one setting reaches every bug, so each run has its own.
 */
public final class RandomScheduler implements Scheduler {
    private enum Style {
        /** Any actor, at every step. */
        UNIFORM,
        /** The default schedule, with now and then a preemption. */
        STICKY,
        /** PCT: the actor of highest priority runs, and at a few points it drops to the lowest. */
        PRIORITIES
    }

    private final SplittableRandom random;
    private final Style style;
    private final Set<Fault> switchedOn = EnumSet.noneOf(Fault.class);
    private final double aftershockChance;
    private final double switchChance;
    private final Map<String, Double> priorities = new HashMap<>();
    private double faultChance;
    private final Function<String, Double> drawPriority;
    private int demotionsLeft;
    private int faultsLeft;

    public RandomScheduler(long seed) {
        random = new SplittableRandom(seed);
        drawPriority = newcomer -> random.nextDouble();
        style = Style.values()[random.nextInt(Style.values().length)];
        boolean everyKind = random.nextBoolean();
        for (Fault fault : Fault.values()) {
            if (everyKind || random.nextBoolean()) {
                switchedOn.add(fault);
            }
        }
        // Spread over magnitudes, because runs are from a handful to hundreds of steps long.
        faultChance = logUniform(0.01, 0.4);
        // Often much higher: bugs gather in the code that handles the first fault.
        aftershockChance = logUniform(0.05, 0.8);
        switchChance = logUniform(0.02, 0.4);
        demotionsLeft = random.nextInt(5);
        faultsLeft = random.nextInt(3) > 0 ? Integer.MAX_VALUE : random.nextInt(3);
    }

    @Override
    public Choice pick(List<Choice> enabled) {
        int firstFault = 1;
        while (firstFault < enabled.size() && !enabled.get(firstFault).isFault()) {
            firstFault++;
        }
        if (firstFault < enabled.size() && faultsLeft > 0 && random.nextDouble() < faultChance) {
            List<Choice> faults = enabled.stream()
                    .filter(choice -> switchedOn.contains(choice.move().fault()))
                    .toList();
            if (!faults.isEmpty()) {
                faultsLeft--;
                faultChance = aftershockChance;
                // The kind first, or crashes would crowd out the rest: every node can always crash.
                Move kind = any(faults.stream().map(Choice::move).distinct().toList());
                return any(
                        faults.stream().filter(choice -> choice.move() == kind).toList());
            }
        }
        List<Choice> steps = enabled.subList(0, firstFault);
        return switch (style) {
            case UNIFORM -> any(steps);
            case STICKY -> random.nextDouble() < switchChance ? any(steps) : steps.get(0);
            case PRIORITIES -> byPriority(steps);
        };
    }

    private Choice byPriority(List<Choice> steps) {
        Choice best = steps.get(0);
        double highest = Double.NEGATIVE_INFINITY;
        for (Choice step : steps) {
            double priority = priorities.computeIfAbsent(step.strand(), drawPriority);
            if (priority > highest) {
                best = step;
                highest = priority;
            }
        }
        if (demotionsLeft > 0 && random.nextDouble() < switchChance) {
            priorities.put(best.strand(), --demotionsLeft - 10.0);
        }
        return best;
    }

    private <T> T any(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }

    private double logUniform(double low, double high) {
        return low * StrictMath.pow(high / low, random.nextDouble());
    }
}

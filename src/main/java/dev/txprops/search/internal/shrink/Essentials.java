package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out which faults and switches a failure needs, by running it again without each. */
public final class Essentials {
    /** What became of the failure without one fault or switch. */
    public enum Need {
        /** The invariant no longer broke. */
        ESSENTIAL,
        /** It broke all the same. */
        INCIDENTAL,
        /** There is no run without this switch: the actor before it had ended, or had to wait. */
        FORCED
    }

    /** The fault in step number {@code step}, or the switch to another actor just before it. */
    public record Ingredient(int step, boolean fault, Need need) {}

    private final Simulator simulator;
    private final Rules rules;
    private final Failure failure;
    private final List<Choice> schedule;

    private Essentials(Simulator simulator, Rules rules, Failure failure) {
        this.simulator = simulator;
        this.rules = rules;
        this.failure = failure;
        this.schedule = failure.trace().schedule();
    }

    /** Every fault and switch that {@link Size} counts, in the order of the steps. */
    public static List<Ingredient> of(Simulator simulator, Rules rules, Failure failure) {
        Essentials essentials = new Essentials(simulator, rules, failure);
        List<Ingredient> ingredients = new ArrayList<>();
        int steps = failure.size().steps();
        String last = "";
        for (int i = 0, step = 0; step < steps; i++) {
            Choice choice = essentials.schedule.get(i);
            if (!choice.move().isStep()) {
                continue;
            }
            step++;
            String strand = choice.strand();
            if (!strand.isEmpty() && !last.isEmpty() && !strand.equals(last)) {
                ingredients.add(new Ingredient(step, false, essentials.withoutSwitch(i, last)));
            }
            last = strand.isEmpty() ? last : strand;
            if (choice.isFault()) {
                ingredients.add(new Ingredient(step, true, essentials.withoutFault(i)));
            }
        }
        return ingredients;
    }

    private Need withoutFault(int at) {
        List<Choice> edited = new ArrayList<>(schedule);
        Choice fault = edited.remove(at);
        boolean breaks = breaks(new LooseReplay(edited));
        if (!breaks && !fault.strand().isEmpty()) {
            // Most faults take the place of a step, which must then happen in their stead.
            edited.add(at, new Choice(fault.actor(), Move.STEP));
            breaks = breaks(new LooseReplay(edited));
        }
        return breaks ? Need.INCIDENTAL : Need.ESSENTIAL;
    }

    private Need withoutSwitch(int at, String strand) {
        Uninterrupted run = new Uninterrupted(at, strand);
        boolean breaks = breaks(run);
        return !run.stayed ? Need.FORCED : breaks ? Need.INCIDENTAL : Need.ESSENTIAL;
    }

    private boolean breaks(Scheduler scheduler) {
        try {
            Violation violation =
                    simulator.run(failure.workload().wiring(), rules, scheduler).violation();
            return violation != null && violation.invariant().equals(failure.invariant());
        } catch (Inconclusive noVerdict) {
            // The failure in hand must still be reported, whatever is wrong with this other run.
            return false;
        }
    }

    /** Follows the schedule up to a switch, lets the actor go on while it can, and then follows what is left. */
    private final class Uninterrupted implements Scheduler {
        private final Iterator<Choice> before;
        private final List<Choice> after;
        private final String strand;
        private @Nullable LooseReplay rest;
        private boolean stayed;

        Uninterrupted(int at, String strand) {
            this.before = schedule.subList(0, at).iterator();
            this.after = new ArrayList<>(schedule.subList(at, schedule.size()));
            this.strand = strand;
        }

        @Override
        public boolean startsLate(String actor) {
            return schedule.contains(new Choice(actor, Move.START));
        }

        @Override
        public Choice pick(List<Choice> enabled) {
            if (before.hasNext()) {
                return before.next();
            }
            if (rest == null) {
                Optional<Choice> next = firstOwn(enabled).filter(choice -> !choice.isFault());
                if (next.isPresent()) {
                    stayed = true;
                    Optional<Choice> planned = firstOwn(after);
                    planned.ifPresent(after::remove);
                    return planned.filter(enabled::contains).orElse(next.get());
                }
                rest = new LooseReplay(after);
            }
            return rest.pick(enabled);
        }

        private Optional<Choice> firstOwn(List<Choice> choices) {
            return choices.stream()
                    .filter(choice -> choice.strand().equals(strand))
                    .findFirst();
        }
    }
}

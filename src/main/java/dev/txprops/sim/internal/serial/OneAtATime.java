package dev.txprops.sim.internal.serial;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.runtime.Timers;
import dev.txprops.sim.internal.serial.Order.Gap;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows an {@link Order}, with no fault, and notes where another kind of gap would have made another run. */
final class OneAtATime implements Scheduler {
    final Order order;

    /** For each turn, the gaps that would differ from {@link Gap#REST}. */
    final List<Set<Gap>> otherGaps = new ArrayList<>();

    private final Map<Integer, Choice> beginnings = new HashMap<>();
    private @Nullable Timers timers;
    private int turn;
    private boolean waited;

    OneAtATime(Order order) {
        this.order = order;
        order.requests().forEach(request -> otherGaps.add(EnumSet.noneOf(Gap.class)));
    }

    /** Hears of the task whose first step begins {@code turn}. */
    void add(int turn, String task, Timers timers) {
        beginnings.put(turn, new Choice(task, Move.STEP));
        this.timers = timers;
    }

    @Override
    public Choice pick(List<Choice> enabled) {
        Choice beginning = beginnings.get(turn);
        if (beginning == null || !enabled.contains(beginning)) {
            return enabled.get(0);
        }
        Gap gap = order.gap(turn);
        for (Choice other : enabled) {
            if (gap != Gap.NOTHING && other.move() == Move.STEP && !other.equals(beginning)) {
                otherGaps.get(turn).add(Gap.NOTHING);
                return other;
            }
        }
        if (timers != null && timers.any()) {
            otherGaps.get(turn).add(Gap.TIME);
            if (gap == Gap.TIME && !waited) {
                waited = true;
                return Choice.TIMER;
            }
        }
        waited = false;
        turn++;
        return beginning;
    }
}

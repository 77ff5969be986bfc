package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Virtual time, in milliseconds, and what is due when. */
public final class Timers {
    /** {@code event} completes "300 ms pass: ...". */
    public record Timer(String name, Host owner, long deadline, String event, Runnable action) {}

    /** By name on a tie: the order in which two independent steps set their timers must not show. */
    private static final Comparator<Timer> ORDER =
            Comparator.comparingLong(Timer::deadline).thenComparing(Timer::name);

    private final List<Timer> timers = new ArrayList<>();
    private long now;

    public long now() {
        return now;
    }

    public Timer add(String name, Host owner, Duration delay, String event, Runnable action) {
        Timer timer = new Timer(name, owner, now + Math.max(0, delay.toMillis()), event, action);
        int found = Collections.binarySearch(timers, timer, ORDER);
        timers.add(found < 0 ? -found - 1 : found + 1, timer);
        return timer;
    }

    public void cancel(@Nullable Timer timer) {
        if (timer != null) {
            timers.remove(timer);
        }
    }

    public boolean any() {
        return !timers.isEmpty();
    }

    /** Offers one pause for each deadline, as a pause fires every timer up to its own. */
    void addPauses(List<Choice> choices) {
        long last = -1;
        for (Timer timer : timers) {
            if (timer.deadline > last && timer.owner.allows(Fault.PAUSE)) {
                choices.add(new Choice(timer.name, Move.PAUSE));
                last = timer.deadline;
            }
        }
    }

    Timer timer(Choice choice) {
        return timers.stream()
                .filter(timer -> choice.move() == Move.TIMER || timer.name.equals(choice.actor()))
                .findFirst()
                .orElseThrow();
    }

    String describe(Timer last) {
        return (last.deadline - now) + " ms pass: "
                + timers.stream()
                        .filter(timer -> timer.deadline <= last.deadline)
                        .map(Timer::event)
                        .collect(Collectors.joining("; "));
    }

    void advanceTo(Timer last) {
        now = last.deadline;
        while (any() && timers.get(0).deadline <= now) {
            timers.remove(0).action.run();
        }
    }
}

package dev.txprops.sim.internal.fiber;

import java.util.List;

/**
 * A fiber has kept its turn for too long.
 *
 * @param state "spinning" or "blocked"
 */
public record Stuck(String state, List<StackTraceElement> stack) {
    static Stuck at(Thread thread) {
        return new Stuck(
                thread.getState() == Thread.State.RUNNABLE ? "spinning" : "blocked", List.of(thread.getStackTrace()));
    }
}

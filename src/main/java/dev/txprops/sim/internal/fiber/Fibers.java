package dev.txprops.sim.internal.fiber;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs fibers, one at a time. Each of their turns happens before the next. */
public interface Fibers extends AutoCloseable {
    /** Returns a fiber that begins at its first turn. The body must not throw. */
    Fiber create(Runnable body);

    /**
     * Gives turns until {@code next} returns null. It is asked at the start, and each time a fiber suspends or ends.
     *
     * @throws Stuck if a fiber does neither; these fibers are then {@link #abandoned}
     */
    void runAll(Supplier<@Nullable Fiber> next) throws Stuck;

    /** Whether a fiber got stuck. It may still be running, and no further run can be made. */
    boolean abandoned();

    @Override
    void close();
}

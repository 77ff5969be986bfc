package dev.txprops.sim.internal.fiber;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * The turn of one of the operating system's threads.
 *
 * <p>Waking a core that has gone idle costs more than a whole step, so a waiter keeps a spare core awake for a moment
 * before it parks. The times here affect only speed: who runs next is never their choice.
 */
final class ThreadTurn implements Turn {
    /** Runs in progress in this JVM. Each needs one core. */
    static final AtomicInteger RUNS = new AtomicInteger();

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final long LINGER_NANOS = 100_000;

    /** A yield this slow gave a time slice to other work: the core was not spare after all. */
    private static final long SLOW_NANOS = 1_000_000;

    private static final long REST_NANOS = 100_000_000;
    private static volatile long restUntil = System.nanoTime();

    private final Thread owner;
    private volatile boolean granted;

    ThreadTurn(Thread owner) {
        this.owner = owner;
    }

    @Override
    public void grant() {
        granted = true;
        if (owner.getState() == Thread.State.NEW) {
            owner.start();
        } else {
            LockSupport.unpark(owner);
        }
    }

    @Override
    public Thread owner() {
        return owner;
    }

    @Override
    public void await() {
        linger();
        boolean interrupted = false;
        while (!granted) {
            LockSupport.park(this);
            interrupted |= Thread.interrupted();
        }
        granted = false;
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether the turn came within about {@code nanos}. */
    boolean await(long nanos) {
        linger();
        if (!granted) {
            LockSupport.parkNanos(this, nanos);
        }
        return granted;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Correctness does not rest on the yield.
    private void linger() {
        if (RUNS.get() >= CORES) {
            return;
        }
        long start = System.nanoTime();
        long now = start;
        while (!granted && now - start < LINGER_NANOS && now - restUntil > 0) {
            Thread.yield();
            now = System.nanoTime();
        }
        if (now - start > SLOW_NANOS) {
            restUntil = now + REST_NANOS;
        }
    }
}

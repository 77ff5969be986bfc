package dev.txprops.sim.internal;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A pooled thread that carries one task at a time. Of all the threads of a run, only one is ever awake. */
final class Carrier extends Thread {
    final Turn turn = new Turn(this);

    @Nullable
    Engine engine;

    @Nullable
    Task task;

    Carrier() {
        super("txprops-actor");
        // An actor stuck outside the simulator must not keep the JVM alive.
        setDaemon(true);
    }

    @Override
    public void run() {
        turn.await();
        while (engine != null) {
            engine.baton.carry(this);
            turn.await();
        }
    }

    /** The right to run. Passing it also publishes everything that the giver wrote. */
    static final class Turn {
        private final Thread owner;
        private volatile boolean granted;

        Turn(Thread owner) {
            this.owner = owner;
        }

        void grant() {
            granted = true;
            LockSupport.unpark(owner);
        }

        void await() {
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
            if (!granted) {
                LockSupport.parkNanos(this, nanos);
            }
            return granted;
        }
    }
}

package dev.txprops.sim.internal;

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
}

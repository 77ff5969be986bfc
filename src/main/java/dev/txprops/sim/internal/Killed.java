package dev.txprops.sim.internal;

/** Unwinds a task whose life, or run, has ended. */
final class Killed extends Error {
    private static final long serialVersionUID = 1L;

    Killed() {
        super("this actor's node crashed, or the run ended; let this Error propagate", null, false, false);
    }
}

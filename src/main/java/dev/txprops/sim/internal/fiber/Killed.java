package dev.txprops.sim.internal.fiber;

/** Unwinds a task whose life, or run, has ended. */
public final class Killed extends Error {
    private static final long serialVersionUID = 1L;

    public Killed() {
        super("this actor's node crashed, or the run ended; let this Error propagate", null, false, false);
    }
}

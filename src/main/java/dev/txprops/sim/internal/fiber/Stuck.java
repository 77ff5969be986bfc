package dev.txprops.sim.internal.fiber;

/** A fiber has kept its turn for too long. The stack trace is that fiber's. */
public final class Stuck extends Exception {
    private static final long serialVersionUID = 1L;

    Stuck(Thread thread) {
        super(thread.getState() == Thread.State.RUNNABLE ? "spinning" : "blocked");
        setStackTrace(thread.getStackTrace());
    }
}

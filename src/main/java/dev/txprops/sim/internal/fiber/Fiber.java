package dev.txprops.sim.internal.fiber;

/** Code that can be put aside in the middle, and taken up again later. Only the fiber itself may call these methods. */
public interface Fiber {
    /**
     * Lets others run, and returns when it is this fiber's turn again.
     *
     * @throws Killed if the run has been abandoned
     */
    void suspend();

    /** Lets others run, and never returns. */
    void suspendForEver();
}

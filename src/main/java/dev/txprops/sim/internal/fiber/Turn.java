package dev.txprops.sim.internal.fiber;

/** A thread's right to run. Passing it also publishes everything that the giver wrote. */
interface Turn {
    Thread owner();

    void grant();

    /** For the owner: returns once the turn has been granted. */
    void await();
}

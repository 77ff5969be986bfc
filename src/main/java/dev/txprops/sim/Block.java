package dev.txprops.sim;

/** A piece of ordinary blocking code: an actor, a recovery, a background pass or an assertion. */
@FunctionalInterface
public interface Block {
    /**
     * Runs the code.
     *
     * @throws Exception whatever the code throws
     */
    void run() throws Exception;
}

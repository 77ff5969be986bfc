package dev.txprops.protocol.saga;

/** What an orchestrator may ask of a service. Every call is safe to repeat, and to deliver late. */
public interface SagaStep {
    /** Returns true if the step is done, and false if it is refused for good. */
    boolean apply(String saga);

    /** Takes the step back if it was done, and refuses it from now on. */
    void undo(String saga);
}

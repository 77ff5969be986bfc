package dev.txprops.protocol.watch;

/** How an attempt, or a whole job, ended. */
public enum Outcome {
    /** The counter changed. */
    DONE,
    /** The counter was at its bound and did not change. */
    REFUSED,
    /** The write went unanswered: the counter may or may not have changed. */
    UNKNOWN,
    /** Someone else got in the way and nothing changed. This ends an attempt, never a job. */
    CONFLICT
}

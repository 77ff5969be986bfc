package dev.txprops.protocol.twophase;

/** What the coordinator has decided about a transaction. */
public enum Decision {
    /** Every participant applies its part. */
    COMMIT,
    /** No participant applies its part. */
    ABORT,
    /** Nothing yet: it may still go either way. */
    UNDECIDED
}

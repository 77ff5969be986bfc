package dev.txprops.protocol.saga;

/** Which way a saga is moving. */
public enum Direction {
    /** Doing the steps, first to last. */
    FORWARD,
    /** Undoing them, last to first. */
    BACK
}

package dev.txprops.protocol.saga;

import dev.txprops.port.Sql;

/** A service's own share of a saga. It runs inside the service's local transaction, which commits it at most once. */
public interface Action {
    /** Does the work and returns true, or refuses, with nothing to undo, and returns false. */
    boolean apply(Sql sql, String saga);

    /** Compensates for a successful {@link #apply}. For an irreversible action this is a correction. */
    void undo(Sql sql, String saga);
}

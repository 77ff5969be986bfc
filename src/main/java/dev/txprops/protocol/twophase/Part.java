package dev.txprops.protocol.twophase;

import dev.txprops.port.Sql;

/** A service's own share of a transaction. It runs inside the participant's local transaction. */
public interface Part {
    /** Returns whether {@link #apply} is allowed now. Only a change to {@code item} may alter the answer. */
    boolean allows(Sql sql, String item);

    /** Makes the change. */
    void apply(Sql sql, String id, String item);
}

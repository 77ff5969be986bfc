package dev.txprops.port;

import java.sql.SQLException;
import java.util.Objects;

/** Tells the failures that are worth another try from the rest, by what each driver says. */
final class SqlFailures {
    private static final String CONNECTION_CLASS = "08";
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    /** Plain sqlite-jdbc gives no SQLState, and its code for a busy database means something else to other drivers. */
    private static final String BUSY_WITHOUT_STATE = "[SQLITE_BUSY";

    private SqlFailures() {}

    static RuntimeException unchecked(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        if (state.startsWith(CONNECTION_CLASS)) {
            return new OutcomeUnknown("the connection to the database was lost", failure);
        }
        if (state.equals(LOCK_NOT_AVAILABLE)
                || String.valueOf(failure.getMessage()).startsWith(BUSY_WITHOUT_STATE)) {
            return new OutcomeUnknown("the database is busy", failure);
        }
        return new IllegalStateException(failure.getMessage(), failure);
    }
}

package dev.txprops.sim.internal.jdbc.sqlite;

import java.sql.SQLException;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** The driver's exception with the SQLState that it lacks, by which Spring and other portable code tell errors apart. */
@SuppressWarnings("serial")
final class StandardSqliteException extends SQLiteException {
    private final String state;

    private StandardSqliteException(SQLiteException original, String state) {
        super(original.getMessage(), original.getResultCode());
        this.state = state;
    }

    /** The states are PostgreSQL's. */
    static SQLException of(SQLException failure) {
        if (!(failure instanceof SQLiteException sqlite)) {
            return failure;
        }
        String state = switch (sqlite.getResultCode()) {
            case SQLITE_CONSTRAINT_UNIQUE, SQLITE_CONSTRAINT_PRIMARYKEY, SQLITE_CONSTRAINT_ROWID -> "23505";
            case SQLITE_CONSTRAINT_FOREIGNKEY -> "23503";
            case SQLITE_CONSTRAINT_NOTNULL -> "23502";
            case SQLITE_CONSTRAINT_CHECK -> "23514";
            case SQLITE_BUSY, SQLITE_BUSY_SNAPSHOT -> "40001";
            case SQLITE_READONLY -> "25006";
            default -> sqlite.getErrorCode() == SQLiteErrorCode.SQLITE_CONSTRAINT.code ? "23000" : null;
        };
        return state == null ? failure : new StandardSqliteException(sqlite, state);
    }

    @Override
    public String getSQLState() {
        return state;
    }

    /** A story should name the class that the user knows. */
    @Override
    @SuppressWarnings("OverrideThrowableToString")
    public String toString() {
        return SQLiteException.class.getName() + ": " + getMessage();
    }
}

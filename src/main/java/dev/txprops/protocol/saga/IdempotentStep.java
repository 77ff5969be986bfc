package dev.txprops.protocol.saga;

import dev.txprops.port.Sql;
import javax.sql.DataSource;

/** Makes an {@link Action} safe to repeat, by recording its fate in the transaction that runs it. */
public class IdempotentStep implements SagaStep {
    /** The table of each saga's fate at this service. */
    public static final String SCHEMA = "CREATE TABLE steps (saga TEXT PRIMARY KEY, state TEXT);";

    /** The service's database. */
    protected final Sql sql;

    /** The work itself. */
    protected final Action action;

    /** Creates a step on a database that has {@link #SCHEMA} and the tables of {@code action}. */
    public IdempotentStep(DataSource database, Action action) {
        this.sql = Sql.on(database);
        this.action = action;
    }

    @Override
    public boolean apply(String saga) {
        return sql.transaction(tx -> {
            if (tx.update("INSERT OR IGNORE INTO steps VALUES (?, 'done')", saga) == 0) {
                return tx.column("SELECT state FROM steps WHERE saga = ?", saga).contains("done");
            }
            if (action.apply(tx, saga)) {
                return true;
            }
            close(tx, saga);
            return false;
        });
    }

    @Override
    public void undo(String saga) {
        sql.atomically(tx -> {
            if (tx.update("DELETE FROM steps WHERE saga = ? AND state = 'done'", saga) == 1) {
                action.undo(tx, saga);
            }
            close(tx, saga);
        });
    }

    /** Leaves the mark that makes a late {@link #apply} refuse. */
    private static void close(Sql tx, String saga) {
        tx.update("REPLACE INTO steps VALUES (?, 'closed')", saga);
    }
}

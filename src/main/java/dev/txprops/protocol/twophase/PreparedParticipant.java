package dev.txprops.protocol.twophase;

import dev.txprops.port.Sql;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * The textbook participant, on PostgreSQL. It does its work at once, and PREPARE TRANSACTION keeps that work and its
 * locks, unseen and safe from a crash, until the decision comes.
 */
public class PreparedParticipant implements Participant {
    /** One row for each transaction that is over here, so that a late or repeated prepare cannot begin it again. */
    public static final String SCHEMA = "CREATE TABLE answers (id VARCHAR(100) PRIMARY KEY, yes BOOLEAN);";

    private static final String NO_SUCH_TRANSACTION = "42704";

    private final Sql sql;
    private final Part part;

    /** Creates a participant on a database that has {@link #SCHEMA} and the tables of {@code part}. */
    public PreparedParticipant(DataSource database, Part part) {
        this.sql = Sql.on(database);
        this.part = part;
    }

    @Override
    public boolean prepare(String id, String item) {
        return sql.transaction(tx -> {
            // A repeat waits here until the first attempt has been decided.
            if (tx.update("INSERT INTO answers VALUES (?, true) ON CONFLICT DO NOTHING", id) == 0) {
                return !tx.column("SELECT id FROM answers WHERE id = ? AND yes", id)
                        .isEmpty();
            }
            if (tx.column("SELECT 1 WHERE pg_try_advisory_xact_lock(hashtext(?))", item)
                            .isEmpty()
                    || !part.allows(tx, item)) {
                tx.update("UPDATE answers SET yes = false WHERE id = ?", id);
                return false;
            }
            part.apply(tx, id, item);
            tx.update("PREPARE TRANSACTION " + literal(id));
            return true;
        });
    }

    @Override
    public void commit(String id) {
        finish("COMMIT PREPARED " + literal(id));
    }

    @Override
    public void abort(String id) {
        finish("ROLLBACK PREPARED " + literal(id));
        // If a late prepare slips in just before this, it waits, and the coordinator's next abort frees it.
        sql.update("INSERT INTO answers VALUES (?, false) ON CONFLICT DO NOTHING", id);
    }

    /** A decision may come twice, and then finds nothing to finish. */
    private void finish(String command) {
        try {
            sql.update(command);
        } catch (IllegalStateException failure) {
            if (!(failure.getCause() instanceof SQLException cause
                    && NO_SUCH_TRANSACTION.equals(cause.getSQLState()))) {
                throw failure;
            }
        }
    }

    /** These commands take no parameters. */
    private static String literal(String id) {
        return "'" + id.replace("'", "''") + "'";
    }
}

package dev.txprops.catalogue.postgres;

import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.protocol.watch.Outcome;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;

/** Keeps a branch's loans within a limit: it locks the branch, counts its loans, and inserts or deletes one. */
class LoanDesk {
    static final String SCHEMA = """
            CREATE TABLE branches (name VARCHAR(20));
            INSERT INTO branches VALUES ('branch-1'), ('branch-2');
            CREATE TABLE loans (branch VARCHAR(20), id SERIAL);""";

    private static final String SERIALIZATION_FAILURE = "40001";

    final int limit;

    private final Sql sql;

    LoanDesk(DataSource database, int limit) {
        this.sql = Sql.on(database);
        this.limit = limit;
    }

    Outcome serve(Job job) {
        Outcome outcome;
        do {
            outcome = attempt(job);
        } while (outcome == Outcome.CONFLICT);
        return outcome;
    }

    /** A connection that is lost before the COMMIT has rolled back. One that is lost at the COMMIT may not have. */
    Outcome attempt(Job job) {
        AtomicBoolean committing = new AtomicBoolean();
        try {
            return sql.transaction(tx -> {
                protect(tx, job.key());
                committing.set(change(tx, job));
                return committing.get() ? Outcome.DONE : Outcome.REFUSED;
            });
        } catch (OutcomeUnknown lost) {
            return committing.get() ? Outcome.UNKNOWN : Outcome.CONFLICT;
        } catch (IllegalStateException failure) {
            if (failure.getCause() instanceof SQLException cause && SERIALIZATION_FAILURE.equals(cause.getSQLState())) {
                return Outcome.CONFLICT;
            }
            throw failure;
        }
    }

    /** Keeps the count true until the commit. */
    void protect(Sql tx, String branch) {
        tx.column("SELECT name FROM branches WHERE name = ? FOR UPDATE", branch);
    }

    /** Returns false if the job is refused. */
    boolean change(Sql tx, Job job) {
        if (!job.borrow()) {
            return tx.update("DELETE FROM loans WHERE id = (SELECT min(id) FROM loans WHERE branch = ?)", job.key())
                    == 1;
        }
        return number(tx, "SELECT count(*) FROM loans WHERE branch = ?", job.key()) < limit
                && tx.update("INSERT INTO loans VALUES (?)", job.key()) == 1;
    }

    static int number(Sql tx, String query, String branch) {
        return tx.rows(query, row -> row.getInt(1), branch).get(0);
    }
}

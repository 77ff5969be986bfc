package dev.txprops.catalogue.postgres;

import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.port.Sql;
import javax.sql.DataSource;

/** Keeps a counter for each branch: it reads the counter with no lock, and writes back one more or one less. */
final class LostUpdate extends LoanDesk {
    static final String COUNTERS = """
            CREATE TABLE branches (name VARCHAR(20), lent INT);
            INSERT INTO branches VALUES ('branch-1', 0), ('branch-2', 0);""";

    LostUpdate(DataSource database, int limit) {
        super(database, limit);
    }

    @Override
    void protect(Sql tx, String branch) {}

    @Override
    boolean change(Sql tx, Job job) {
        int lent = number(tx, "SELECT lent FROM branches WHERE name = ?", job.key()) + (job.borrow() ? 1 : -1);
        return 0 <= lent
                && lent <= limit
                && tx.update("UPDATE branches SET lent = ? WHERE name = ?", lent, job.key()) == 1;
    }
}

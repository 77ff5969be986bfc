package dev.txprops.catalogue.postgres;

import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.protocol.watch.Outcome;
import javax.sql.DataSource;

/** Repeats a job whose COMMIT went unanswered, as if it had rolled back. */
final class CommitInDoubt extends LoanDesk {
    CommitInDoubt(DataSource database, int limit) {
        super(database, limit);
    }

    @Override
    Outcome attempt(Job job) {
        Outcome outcome = super.attempt(job);
        return outcome == Outcome.UNKNOWN ? Outcome.CONFLICT : outcome;
    }
}

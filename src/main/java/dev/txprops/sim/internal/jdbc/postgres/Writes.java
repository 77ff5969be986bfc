package dev.txprops.sim.internal.jdbc.postgres;

import java.sql.SQLException;
import java.util.Set;

/** Works out from a session's replies when it has committed a change. */
final class Writes {
    private static final Set<String> COUNTING = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "COPY");

    /**
     * Any other command, such as ALTER or ANALYZE, leaves more behind than a reset of rows would undo. A CREATE is judged
     * by its text, as its tag may be SELECT, and does not say whether it is temporary.
     */
    private static final Set<String> HARMLESS = Set.of(
            "SELECT",
            "CREATE",
            "FETCH",
            "MOVE",
            "BEGIN",
            "START",
            "SAVEPOINT",
            "RELEASE",
            "SET",
            "SHOW",
            "RESET",
            "DISCARD",
            "LOCK",
            "DECLARE",
            "CLOSE",
            "PREPARE",
            "DEALLOCATE",
            "EXPLAIN",
            "NOTIFY",
            "UNLISTEN",
            "DO",
            "CALL");

    private enum Change {
        NONE,
        POSSIBLE,
        CERTAIN;

        Change or(Change other) {
            return compareTo(other) >= 0 ? this : other;
        }
    }

    private final PostgresRun run;
    private Change uncommitted = Change.NONE;
    private Change unreported = Change.NONE;
    private boolean failed;
    private String preparing = "";
    private boolean prepared;

    Writes(PostgresRun run) {
        this.run = run;
    }

    void sending(Rewrite statement) {
        if (statement.creates) {
            changedSchema();
        }
        preparing = statement.preparedId.isEmpty() ? preparing : statement.preparedId;
        if (statement.hidesWrites || run.database.routines.mayRunIn(statement)) {
            uncommitted = uncommitted.or(Change.POSSIBLE);
        }
    }

    /** Hears a command's tag, such as INSERT 0 1. */
    void completed(String tag) {
        String verb = tag.split(" ", 2)[0];
        failed = false;
        if (tag.equals("PREPARE TRANSACTION") || tag.endsWith(" PREPARED")) {
            prepared |= verb.equals("PREPARE");
            unreported = Change.CERTAIN;
        } else if (verb.equals("COMMIT")) {
            commit();
        } else if (verb.equals("ROLLBACK")) {
            // The tag is the same for a rollback to a savepoint, which may keep earlier changes.
            failed = true;
            uncommitted = uncommitted == Change.NONE ? Change.NONE : Change.POSSIBLE;
        } else if (COUNTING.contains(verb) || verb.equals("TRUNCATE")) {
            uncommitted = tag.endsWith(" 0") ? uncommitted : Change.CERTAIN;
        } else if (!HARMLESS.contains(verb)) {
            changedSchema();
        }
    }

    private void changedSchema() {
        run.changedSchema = true;
        uncommitted = Change.CERTAIN;
    }

    void failed() {
        failed = true;
    }

    /** Hears the end of a reply. Outside a transaction, whatever did not fail has been committed. */
    void ready(boolean inTransaction, boolean wasInTransaction) {
        if (!inTransaction) {
            if (!failed) {
                commit();
            } else if (!wasInTransaction) {
                paused();
            }
            uncommitted = Change.NONE;
        }
        failed = false;
    }

    /** A procedure may commit part of its work before it waits or fails. */
    void paused() {
        unreported = unreported.or(uncommitted == Change.NONE ? Change.NONE : Change.POSSIBLE);
    }

    private void commit() {
        unreported = unreported.or(uncommitted);
        uncommitted = Change.NONE;
    }

    /** Tells the run of the commits since the last report. */
    void report() throws SQLException {
        if (prepared) {
            run.stamp(preparing);
        }
        if (unreported == Change.CERTAIN) {
            run.committed();
        } else if (unreported == Change.POSSIBLE) {
            run.mayHaveCommitted();
        }
        unreported = Change.NONE;
        prepared = false;
    }
}

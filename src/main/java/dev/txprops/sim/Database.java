package dev.txprops.sim;

import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A real SQLite file in WAL mode, with foreign keys on, reset for each run. Through JDBC each statement, commit and
 * rollback is a step. A writer that meets the write lock waits for it, for three virtual seconds at most. Errors
 * carry PostgreSQL's SQLStates, and SQL that SQLite cannot run makes the check {@link Inconclusive}.
 *
 * <p>Only txprops implements this interface.
 */
public interface Database extends DataSource {
    /** For invariants: the committed rows that a query gives, each a list of its columns as JDBC reads them. */
    List<List<@Nullable Object>> rows(String query);

    /** For invariants: the first column of {@link #rows}, as text. */
    default List<String> column(String query) {
        return rows(query).stream().map(row -> String.valueOf(row.get(0))).toList();
    }
}

package dev.txprops.sim.internal.jdbc.sqlite;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.core.CoreStatement;

/** The driver runs a query after each insert, in case its key is wanted. This puts that off until it would be too late. */
final class GeneratedKeys {
    private final SQLiteConnection driver;

    /** The statements that hold an open result with their key. */
    private final Set<Statement> fetched = new HashSet<>();

    private @Nullable Statement due;

    GeneratedKeys(SQLiteConnection driver) {
        this.driver = driver;
    }

    /** Hears that a statement is about to run, which may replace the key of another. */
    void before(@Nullable Statement next) throws SQLException {
        if (due != next) {
            fetch();
        }
    }

    void after(@Nullable Statement write) {
        due = write;
    }

    ResultSet of(Statement statement) throws SQLException {
        fetch();
        return statement.getGeneratedKeys();
    }

    /** Forgets a statement, and returns whether it is fit to be used again. */
    boolean release(Statement statement) {
        due = due == statement ? null : due;
        return !fetched.remove(statement);
    }

    private void fetch() throws SQLException {
        if (due != null && !due.isClosed()) {
            driver.getConnectionConfig().setGetGeneratedKeys(true);
            ((CoreStatement) due).updateGeneratedKeys();
            driver.getConnectionConfig().setGetGeneratedKeys(false);
            fetched.add(due);
        }
        due = null;
    }
}

package dev.txprops.port;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;

/**
 * Plain JDBC in one line a statement. A database that stays busy, or a connection that is lost, throws {@link
 * OutcomeUnknown}, so that one rule for retrying covers them and the network. Any other {@link SQLException} is the cause
 * of an {@link IllegalStateException}.
 */
public final class Sql {
    /** A function that may throw {@link SQLException}. */
    @FunctionalInterface
    public interface Mapper<A, B> {
        /** Computes the result. */
        B apply(A from) throws SQLException;
    }

    private interface Lender {
        <T> T lend(Mapper<Connection, T> work) throws SQLException;
    }

    private final Lender connections;

    private Sql(Lender connections) {
        this.connections = connections;
    }

    /** Runs each statement, or each {@link #transaction}, on a connection of its own. */
    public static Sql on(DataSource database) {
        return new Sql(new Lender() {
            @Override
            public <T> T lend(Mapper<Connection, T> work) throws SQLException {
                try (Connection connection = database.getConnection()) {
                    return work.apply(connection);
                }
            }
        });
    }

    /** Runs every statement on {@code connection}, which the caller closes. */
    public static Sql on(Connection connection) {
        return new Sql(new Lender() {
            @Override
            public <T> T lend(Mapper<Connection, T> work) throws SQLException {
                return work.apply(connection);
            }
        });
    }

    /** Runs a statement and returns how many rows it changed. */
    public int update(String sql, Object... arguments) {
        return prepared(sql, arguments, PreparedStatement::executeUpdate);
    }

    /** Runs a statement and returns its rows, each as {@code row} reads it. */
    public <T> List<T> rows(String sql, Mapper<ResultSet, T> row, Object... arguments) {
        return prepared(sql, arguments, statement -> {
            List<T> rows = new ArrayList<>();
            try (ResultSet results = statement.executeQuery()) {
                while (results.next()) {
                    rows.add(row.apply(results));
                }
            }
            return rows;
        });
    }

    /** Runs a statement and returns its first column. */
    public List<String> column(String sql, Object... arguments) {
        return rows(sql, row -> row.getString(1), arguments);
    }

    /** Commits all of {@code work} and returns its result, or rolls all of it back if it throws. It does not nest. */
    public <T> T transaction(Function<Sql, T> work) {
        return connected(connection -> {
            connection.setAutoCommit(false);
            T result;
            try {
                result = work.apply(on(connection));
                connection.commit();
            } catch (Throwable failure) {
                rollBack(connection, failure);
                throw failure;
            }
            connection.setAutoCommit(true);
            return result;
        });
    }

    /** A rollback that fails too must not hide why it was needed. */
    private static void rollBack(Connection connection, Throwable reason) {
        try {
            connection.rollback();
            connection.setAutoCommit(true);
        } catch (SQLException second) {
            reason.addSuppressed(second);
        }
    }

    /** As {@link #transaction}, for work with no result. */
    public void atomically(Consumer<Sql> work) {
        transaction(sql -> {
            work.accept(sql);
            return true;
        });
    }

    private <T> T prepared(String sql, Object[] arguments, Mapper<PreparedStatement, T> work) {
        return connected(connection -> {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < arguments.length; i++) {
                    statement.setObject(i + 1, arguments[i]);
                }
                return work.apply(statement);
            }
        });
    }

    private <T> T connected(Mapper<Connection, T> work) {
        try {
            return connections.lend(work);
        } catch (SQLException failure) {
            throw SqlFailures.unchecked(failure);
        }
    }
}

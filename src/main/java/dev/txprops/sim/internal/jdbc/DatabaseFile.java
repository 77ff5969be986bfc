package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.internal.model.State;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Everything that the simulator needs to know about one database engine. */
public interface DatabaseFile {
    /** Why a statement failed, as far as the scheduler cares. */
    enum Refusal {
        /** Another connection has the write lock. */
        BUSY,
        /** The transaction read, and another has committed since. */
        STALE,
        /** This engine cannot run the statement at all. */
        UNSUPPORTED,
        READ_ONLY,
        /** An ordinary error, such as a broken constraint. */
        OTHER
    }

    /** Lends a connection in auto-commit mode, on which a busy database fails at once. */
    Connection borrow() throws SQLException;

    /** Takes a connection back: for the next borrower, unless SQL may have left a transaction or a setting on it. */
    void giveBack(Connection connection, boolean tampered) throws SQLException;

    /** A statement without generated keys, which an earlier borrower of the connection may have compiled already. */
    PreparedStatement prepare(Connection connection, String sql) throws SQLException;

    /** Keeps a statement from {@link #prepare}, in place of closing it. It has no open results and no settings. */
    void keep(Connection connection, String sql, PreparedStatement statement) throws SQLException;

    /** Chooses whether each insert also fetches its generated key, which costs a query. */
    void fetchKeys(Connection connection, boolean fetch);

    /** How many rows the connection has ever changed. */
    long rowsChanged(Connection connection) throws SQLException;

    /** Chooses who hears of the end of each write transaction: true for a commit. */
    void onTransactionEnd(Consumer<Boolean> listener);

    void setReadOnly(Connection connection, boolean readOnly) throws SQLException;

    Refusal classify(SQLException failure);

    /** The same failure, with the SQLState that portable code looks for. */
    SQLException withSqlState(SQLException failure);

    /** Committed rows. The query cannot write. */
    List<List<@Nullable Object>> query(String sql) throws SQLException;

    List<State.Table> tables(String store) throws SQLException;

    boolean isWriteLocked() throws SQLException;

    /** Returns to the state just after the schema ran. Every connection has been given back. */
    void reset() throws SQLException;

    void close() throws SQLException;
}

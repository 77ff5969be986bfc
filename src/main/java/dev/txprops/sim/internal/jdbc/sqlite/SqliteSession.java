package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.internal.jdbc.Backend;
import dev.txprops.sim.internal.jdbc.Request;
import dev.txprops.sim.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A borrowed connection to a {@link SqliteFile}. A writer that meets the lock tries again when it is free. */
final class SqliteSession implements Session {
    /** sqlite-jdbc's own default. */
    private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(3);

    /** A temporary table or a setting would stay on the pooled connection. */
    private static final Pattern OUTLASTS_A_RUN = Pattern.compile("(?i)\\s*(CREATE|PRAGMA|ATTACH)\\b");

    private static final String STALE_WRITE =
            "SQLite refused a write from a transaction that had read older data (BUSY_SNAPSHOT). A READ COMMITTED database, such as PostgreSQL by default, would have allowed it, so this check may miss a lost update there.";
    private static final String OWN_LOCK =
            "An actor gave up waiting for a write lock that it holds itself, on another connection. SQLite has one writer a file; a database with row locks might have let it through, so this check may miss what comes after.";

    final String lane;

    private final SqliteFile file;
    private final SQLiteConnection connection;
    private final Set<Statement> plain = new HashSet<>();
    private final List<Statement> keyQueries = new ArrayList<>();
    private boolean unfinished;
    private boolean hasSnapshot;
    private boolean tainted;
    private boolean readOnly;
    private long rowsChanged;
    private int commitsSeen;

    SqliteSession(SqliteFile file, SQLiteConnection connection, String lane) throws SQLException {
        this.file = file;
        this.connection = connection;
        this.lane = lane;
        this.rowsChanged = connection.getDatabase().total_changes();
    }

    @Override
    public Connection driver() {
        return connection;
    }

    @Override
    public @Nullable Object execute(Request request) throws SQLException {
        tainted |= OUTLASTS_A_RUN.matcher(request.sql()).lookingAt();
        for (boolean patient = true; ; ) {
            try {
                return attempt(request);
            } catch (SQLException failure) {
                if (!isWorthWaiting(failure, patient)) {
                    throw StandardSqliteException.of(failure);
                }
            }
            int seen = file.releases;
            patient = request.block(new Request.Wait(
                    "busy, so it waits",
                    () -> "the write lock of " + file.run().name(),
                    () -> file.releases != seen,
                    BUSY_TIMEOUT));
        }
    }

    private @Nullable Object attempt(Request request) throws SQLException {
        file.lastUser = this;
        int releases = file.releases;
        commitsSeen = file.commits;
        connection.getConnectionConfig().setGetGeneratedKeys(!plain.contains(request.statement()));
        Object result = request.callDriver();
        boolean autoCommit = connection.getAutoCommit();
        // SQL is never parsed: only a query outside a transaction is known to be just a read.
        boolean query = result instanceof ResultSet || Boolean.TRUE.equals(result);
        if (autoCommit && !tainted && query) {
            request.onlyRead();
        }
        boolean ended = request.kind() == Request.Kind.COMMIT || request.kind() == Request.Kind.ROLLBACK;
        unfinished = !autoCommit && !ended;
        hasSnapshot = request.sql().equals("SAVEPOINT") ? hasSnapshot : unfinished;
        tainted |= autoCommit && !query && file.releases == releases;
        settle();
        return result;
    }

    private boolean isWorthWaiting(SQLException failure, boolean patient) throws SQLException {
        boolean busy = failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code;
        boolean stale = failure instanceof SQLiteException sqlite
                && sqlite.getResultCode() == SQLiteErrorCode.SQLITE_BUSY_SNAPSHOT;
        // SQLite never lets a reader wait to become the writer, as that could deadlock.
        if (stale || (busy && hasSnapshot)) {
            file.run().remark(STALE_WRITE);
        } else if (busy && patient) {
            return true;
        } else if (busy && file.sessions.stream().anyMatch(other -> other.lane.equals(lane) && other.hasSnapshot)) {
            file.run().remark(OWN_LOCK);
        } else if (!busy && !connection.isClosed() && file.classify(failure) == Backend.Refusal.ORDINARY) {
            // A statement that broke a constraint leaves its transaction the write lock.
            unfinished = hasSnapshot = !connection.getAutoCommit();
        }
        return false;
    }

    /** A commit that changed no rows must not wake background passes. */
    @Override
    public void settle() throws SQLException {
        if (file.commits != commitsSeen && connection.getDatabase().total_changes() != rowsChanged) {
            rowsChanged = connection.getDatabase().total_changes();
            file.run().committed(true);
        }
    }

    @Override
    public boolean inTransaction() {
        return unfinished;
    }

    @Override
    public boolean mayHoldLocks() {
        return unfinished || tainted;
    }

    /** The driver refuses {@code setReadOnly} on an open connection. */
    @Override
    public void setReadOnly(boolean readOnly) throws SQLException {
        if (this.readOnly != readOnly) {
            SqliteFile.setReadOnly(connection, readOnly);
            this.readOnly = readOnly;
        }
    }

    @Override
    public void taint() {
        tainted = true;
    }

    @Override
    public PreparedStatement prepare(String sql) throws SQLException {
        PreparedStatement statement = file.prepare(connection, sql);
        plain.add(statement);
        return statement;
    }

    @Override
    public void recycle(String sql, PreparedStatement statement) throws SQLException {
        file.keep(connection, sql, statement);
    }

    @Override
    public boolean splitsBatches() {
        return true;
    }

    /** JDBC promises no keys unless they were asked for, but code written for SQLite counts on them. */
    @Override
    public ResultSet generatedKeys(Statement statement) throws SQLException {
        if (!plain.contains(statement)) {
            return statement.getGeneratedKeys();
        }
        Statement query = connection.createStatement();
        keyQueries.add(query);
        return query.executeQuery("SELECT last_insert_rowid()");
    }

    @Override
    public void close(List<Statement> statements) throws SQLException {
        file.sessions.remove(this);
        keyQueries.addAll(statements);
        for (Statement statement : keyQueries) {
            statement.close();
        }
        if (mayHoldLocks()) {
            file.releases++;
        }
        if (!connection.getAutoCommit() && !tainted) {
            try {
                connection.rollback();
            } catch (SQLException alreadyRolledBackBySql) {
                tainted = true;
            }
        }
        setReadOnly(false);
        file.giveBack(connection, tainted);
    }
}

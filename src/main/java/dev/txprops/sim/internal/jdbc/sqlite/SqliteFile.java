package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.internal.jdbc.Backend;
import dev.txprops.sim.internal.jdbc.RunContext;
import dev.txprops.sim.internal.jdbc.Session;
import dev.txprops.sim.internal.jdbc.SimResults;
import dev.txprops.sim.internal.model.State;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteCommitListener;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** A SQLite file in WAL mode. It is a real file, because the in-memory kinds do not have WAL's locking rules. */
final class SqliteFile implements Backend {
    private static final String TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY rowid";
    private static final String SCHEMA_VERSION = "PRAGMA schema_version";
    private static final int MOST_QUERIES = 256;

    final List<SqliteSession> sessions = new ArrayList<>();

    /** How many write transactions have ended; a busy writer waits for the next. */
    int releases;

    int commits;

    /** The session that ran the latest statement. */
    @Nullable
    SqliteSession lastUser;

    private final Path path;
    private final Path template;
    private final SQLiteConnection owner;
    private final SQLiteConnection observer;
    private final Deque<SQLiteConnection> idle = new ArrayDeque<>();
    /** Every pooled connection, with its idle statements. */
    private final Map<Connection, Map<String, PreparedStatement>> all = new LinkedHashMap<>();

    private final Map<String, PreparedStatement> queries = new HashMap<>();

    /** The statements that empty every table; null if that would not restore the start. */
    private final @Nullable List<PreparedStatement> emptying;

    private @Nullable RunContext run;
    private @Nullable SqliteSession lockHolder;
    private Object schemaVersion;
    private boolean dirty;

    SqliteFile(String schema) throws SQLException {
        this.path = TemporaryFolder.newFile();
        this.template = Path.of(path + "-start");
        this.owner = open(path, false);
        try (Statement statement = owner.createStatement()) {
            // Small pages, because every commit writes, and every other connection then rereads, whole ones.
            statement.executeUpdate("PRAGMA page_size = 1024; PRAGMA journal_mode = WAL");
            statement.executeUpdate(schema);
        } catch (SQLException failure) {
            owner.close();
            TemporaryFolder.release(path);
            throw failure;
        }
        owner.getDatabase().backup("main", template.toString(), null);
        this.observer = open(path, false);
        setReadOnly(observer, true);
        this.schemaVersion = query(SCHEMA_VERSION);
        this.emptying = emptyingStatements();
    }

    private static SQLiteConnection open(Path path, boolean foreignKeys) throws SQLException {
        SQLiteConfig config = new SQLiteConfig();

        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        // A real wait would hang: the holder of the lock cannot run until this actor yields.
        config.setBusyTimeout(0);
        config.enforceForeignKeys(foreignKeys);
        config.setGetGeneratedKeys(false);
        // No other process opens the file, so its locks can stay in memory. Windows has no such mode.
        String locking = File.separatorChar == '/' ? "?vfs=unix-excl" : "";
        return (SQLiteConnection) config.createConnection("jdbc:sqlite:" + path.toUri() + locking);
    }

    private @Nullable List<PreparedStatement> emptyingStatements() throws SQLException {
        boolean plain = query("SELECT 1 FROM sqlite_schema WHERE type = 'trigger' OR (type = 'table' AND rootpage = 0)")
                .isEmpty();
        List<String> tables =
                query(TABLES).stream().map(row -> quoted(row.get(0))).toList();
        for (String table : tables) {
            plain &= query("SELECT 1 FROM " + table + " LIMIT 1").isEmpty();
        }
        if (!plain) {
            return null;
        }
        List<PreparedStatement> statements = new ArrayList<>();
        statements.add(owner.prepareStatement("BEGIN"));
        for (String table : tables) {
            // Without a WHERE, SQLite rewrites even an empty table.
            statements.add(owner.prepareStatement("DELETE FROM " + table + " WHERE 1"));
        }
        statements.add(owner.prepareStatement("COMMIT"));
        return statements;
    }

    @Override
    public String product() {
        return "SQLite";
    }

    RunContext run() {
        return Objects.requireNonNull(run);
    }

    @Override
    public Session connect(String lane) throws SQLException {
        SqliteSession session = new SqliteSession(this, borrow(), lane);
        sessions.add(session);
        return session;
    }

    private SQLiteConnection borrow() throws SQLException {
        if (!idle.isEmpty()) {
            return idle.pop();
        }
        SQLiteConnection connection = open(path, true);
        all.put(connection, new HashMap<>());
        connection.addCommitListener(new SQLiteCommitListener() {
            @Override
            public void onCommit() {
                dirty = true;
                releases++;
                commits++;
                if (run != null) {
                    run.committed(false);
                }
            }

            @Override
            public void onRollback() {
                releases++;
            }
        });
        return connection;
    }

    void giveBack(SQLiteConnection connection, boolean tampered) throws SQLException {
        if (tampered) {
            // Closing is the one way to end a transaction however it was begun.
            all.remove(connection);
            connection.close();
        } else {
            connection.setAutoCommit(true);
            idle.push(connection);
        }
    }

    PreparedStatement prepare(Connection connection, String sql) throws SQLException {
        PreparedStatement kept = Objects.requireNonNull(all.get(connection)).remove(sql);
        return kept != null ? kept : connection.prepareStatement(sql);
    }

    void keep(Connection connection, String sql, PreparedStatement statement) throws SQLException {
        Map<String, PreparedStatement> kept = Objects.requireNonNull(all.get(connection));
        statement.clearParameters();
        if (kept.size() >= MOST_QUERIES || kept.putIfAbsent(sql, statement) != null) {
            statement.close();
        }
    }

    static void setReadOnly(Connection connection, boolean readOnly) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("PRAGMA query_only = " + readOnly);
        }
    }

    @Override
    public Refusal classify(SQLException failure) {
        return switch (SQLiteErrorCode.getErrorCode(failure.getErrorCode())) {
            case SQLITE_ERROR -> Refusal.UNSUPPORTED;
            case SQLITE_READONLY -> Refusal.READ_ONLY;
            default -> Refusal.ORDINARY;
        };
    }

    @Override
    public List<List<@Nullable Object>> query(String sql) throws SQLException {
        PreparedStatement statement = queries.get(sql);
        if (statement == null) {
            if (queries.size() >= MOST_QUERIES) {
                for (PreparedStatement old : queries.values()) {
                    old.close();
                }
                queries.clear();
            }
            statement = observer.prepareStatement(sql);
            queries.put(sql, statement);
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        try (ResultSet results = statement.executeQuery()) {
            while (results.next()) {
                rows.add(SimResults.currentRow(results));
            }
        } catch (SQLException failure) {
            queries.remove(sql);
            statement.close();
            // The driver itself refuses a statement that gives no rows.
            throw failure.getErrorCode() == 0 ? new SQLiteException(sql, SQLiteErrorCode.SQLITE_READONLY) : failure;
        }
        return Collections.unmodifiableList(rows);
    }

    @Override
    public void describe(State state) throws SQLException {
        state.tables().addAll(tables(run().name()));
        lockHolder = !isWriteLocked() ? null : lockHolder == null ? lastUser : lockHolder;
        if (lockHolder != null && !lockHolder.lane.isEmpty()) {
            state.holds().add(new State.Hold(lockHolder.lane, "write lock"));
        }
    }

    private List<State.Table> tables(String store) throws SQLException {
        List<State.Table> tables = new ArrayList<>();
        for (List<@Nullable Object> table : query(TABLES)) {
            String name = String.valueOf(table.get(0));
            if (!name.startsWith("sqlite_")) {
                List<String> columns = query("PRAGMA table_xinfo(" + quoted(name) + ")").stream()
                        .map(column -> String.valueOf(column.get(1)))
                        .toList();
                List<List<String>> rows = query("SELECT * FROM " + quoted(name)).stream()
                        .map(row -> row.stream().map(SimResults::show).toList())
                        .toList();
                tables.add(new State.Table(store, name, columns, rows));
            }
        }
        return tables;
    }

    private boolean isWriteLocked() throws SQLException {
        try (Statement statement = owner.createStatement()) {
            statement.executeUpdate("BEGIN IMMEDIATE; ROLLBACK");
            return false;
        } catch (SQLException failure) {
            if (failure.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
                return true;
            }
            throw failure;
        }
    }

    @Override
    public void startRun(RunContext run) throws SQLException {
        this.run = run;
        lastUser = lockHolder = null;
        if (!dirty) {
            return;
        }
        if (emptying != null && query(SCHEMA_VERSION).equals(schemaVersion)) {
            for (PreparedStatement statement : emptying) {
                statement.execute();
            }
        } else if (owner.getDatabase().restore("main", template.toString(), null) != SQLiteErrorCode.SQLITE_OK.code) {
            throw new SQLException("cannot reset " + path);
        } else {
            schemaVersion = query(SCHEMA_VERSION);
        }
        dirty = false;
    }

    @Override
    public void close() throws SQLException {
        run = null;
        all.put(observer, queries);
        for (Connection connection : all.keySet()) {
            // An actor that was given up on may be in an endless query, and closing would wait for it.
            ((SQLiteConnection) connection).getDatabase().interrupt();
            connection.close();
        }
        owner.close();
        TemporaryFolder.release(path);
    }

    private static String quoted(@Nullable Object identifier) {
        return '"' + String.valueOf(identifier).replace("\"", "\"\"") + '"';
    }
}

package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Frames;
import dev.txprops.sim.internal.runtime.Proxies;
import dev.txprops.sim.internal.runtime.Task;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A JDBC connection on which each statement, commit and rollback is a step. The rest goes straight to the driver. */
final class SimConnection implements InvocationHandler {
    /** What cleaning up after an Error calls. It changes nothing after a crash, and frameworks log it if it throws. */
    private static final Set<String> CLEANUP = Set.of("rollback", "close");

    /** A driver call. */
    interface Work {
        @Nullable
        Object run() throws SQLException;
    }

    final Connection proxy = Proxies.of(Connection.class, this);
    final SimDatabase database;
    final @Nullable Task opener;
    final List<Statement> statements = new ArrayList<>();

    final Connection real;
    private final Engine engine;
    private final boolean openedByInvariant;
    private boolean autoCommit = true;
    private boolean readOnly;
    private boolean closed;

    /** Whether a transaction may be open: a statement has run, and no end of one has been seen since. */
    private boolean unfinished;

    /** Whether SQL such as BEGIN or PRAGMA may have changed the connection behind the driver's back. */
    boolean tampered;

    /** Whether the open transaction has read or written. */
    boolean hasSnapshot;

    private long rowsChanged;

    SimConnection(SimDatabase database, @Nullable Task opener) throws SQLException {
        this.database = database;
        this.engine = database.engine;
        this.opener = opener;
        this.real = database.file.borrow();
        this.rowsChanged = database.file.rowsChanged(real);
        this.openedByInvariant = engine.isObserving();
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws SQLException {
        if (method.getDeclaringClass() == Object.class) {
            return Proxies.identity(self, method, arguments, database.name);
        }
        String name = method.getName();
        if (engine.isUnwinding() && CLEANUP.contains(name)) {
            return null;
        }
        engine.task();
        if (name.equals("isClosed") || name.equals("isValid")) {
            return closed == name.equals("isClosed");
        }
        if (closed && !name.equals("close")) {
            throw new SQLException("the connection is closed");
        }
        Work forward = () -> Proxies.forward(real, method, arguments);
        switch (name) {
            case "createStatement", "prepareStatement", "prepareCall" -> {
                String sql = name.equals("createStatement") ? "" : (String) arguments[0];
                boolean plain = name.equals("prepareStatement") && arguments.length == 1;
                Work prepare = plain ? () -> database.file.prepare(real, sql) : forward;
                Statement statement = (Statement) supported(sql.isEmpty() ? "Connection." + name : sql, prepare);
                statements.add(statement);
                return Proxies.of(method.getReturnType(), new SimStatement(this, statement, sql, plain));
            }
            case "commit" -> end("COMMIT", forward);
            case "rollback" -> {
                if (arguments == null) {
                    end("ROLLBACK", forward);
                } else {
                    step(() -> "ROLLBACK TO SAVEPOINT", forward);
                }
            }
            case "setSavepoint" -> {
                return savepoint(forward);
            }
            case "getMetaData" -> {
                return metaData();
            }
            case "createArrayOf", "createBlob", "createClob", "createNClob", "createSQLXML", "createStruct" -> {
                return supported("Connection." + name, forward);
            }
            case "setAutoCommit" -> {
                boolean on = (Boolean) arguments[0];
                if (on && !autoCommit) {
                    end("COMMIT", forward);
                } else {
                    forward.run();
                }
                autoCommit = on;
            }
            case "close", "abort" ->
                end("close, which rolls back", () -> {
                    drop();
                    return null;
                });
            case "setReadOnly" -> setReadOnly((Boolean) arguments[0]);
            case "isReadOnly" -> {
                return readOnly;
            }
            case "unwrap" -> {
                return ((Class<?>) arguments[0]).isInstance(self) ? self : forward.run();
            }
            default -> {
                tampered |= name.startsWith("set");
                return forward.run();
            }
        }
        return null;
    }

    /** Ending a transaction that has run nothing is no step: a deferred BEGIN has taken no lock and no snapshot. */
    private void end(String text, Work work) throws SQLException {
        if (unfinished && !closed) {
            step(() -> text, work);
        } else {
            work.run();
        }
        unfinished = hasSnapshot = false;
    }

    /** Runs {@code work} as one step; at once for the wiring, and read-only for an invariant. */
    @Nullable
    Object step(Supplier<String> text, Work work) throws SQLException {
        Task task = engine.task();
        if (task == null ? opener != null : openedByInvariant) {
            throw engine.mistake(
                    "an invariant and an actor used the same connection, so the invariant could see uncommitted rows. Spring shares it through the thread. In invariants, read with Database.rows.");
        }
        if (task != null) {
            return new SqlStep(this, task).take(text, work);
        }
        database.resource.read();
        boolean wasReadOnly = readOnly;
        setReadOnly(wasReadOnly || engine.isObserving());
        try {
            return attempt(text, work);
        } finally {
            setReadOnly(wasReadOnly);
        }
    }

    /** A savepoint takes no snapshot. The driver leaves auto-commit mode for it. */
    private @Nullable Object savepoint(Work work) throws SQLException {
        boolean hadSnapshot = hasSnapshot;
        autoCommit = false;
        Object savepoint = step(() -> "SAVEPOINT", work);
        hasSnapshot = hadSnapshot;
        return savepoint;
    }

    ResultSet lastKey() throws SQLException {
        Statement statement = real.createStatement();
        statements.add(statement);
        return statement.executeQuery("SELECT last_insert_rowid()");
    }

    /** Its queries take no step, and the driver may leave them open. */
    private DatabaseMetaData metaData() throws SQLException {
        DatabaseMetaData data = real.getMetaData();
        return Proxies.of(DatabaseMetaData.class, (self, method, arguments) -> {
            tampered |= method.getReturnType() == ResultSet.class;
            return method.getName().equals("getConnection") ? proxy : Proxies.forward(data, method, arguments);
        });
    }

    @Nullable
    Object attempt(Supplier<String> text, Work work) throws SQLException {
        if (closed) {
            throw new SQLException("the connection is closed");
        }
        database.lastUser = this;
        int releases = database.releases;
        Object result = diagnosed(text, work);
        // SQL is never parsed: only a query outside a transaction is known to be just a read.
        boolean query = result instanceof ResultSet || Boolean.TRUE.equals(result);
        database.resource.read();
        if (!autoCommit || tampered || !query) {
            database.resource.write();
        }
        unfinished = hasSnapshot = !autoCommit;
        tampered |= autoCommit && !query && database.releases == releases && !closed;
        noticeChanges();
        return result;
    }

    /** Tells the node once changed rows have been committed. A commit that changed none must not wake its passes. */
    void noticeChanges() throws SQLException {
        if (!closed && database.resource.changedInThisStep() && database.file.rowsChanged(real) != rowsChanged) {
            rowsChanged = database.file.rowsChanged(real);
            database.dataChanged();
        }
    }

    /** Making a statement or a value fails only if the driver lacks something. */
    private Object supported(String text, Work work) {
        try {
            return Optional.ofNullable(work.run()).orElseThrow(SQLException::new);
        } catch (SQLException failure) {
            throw cannotRun(text, failure);
        }
    }

    private Inconclusive cannotRun(String text, SQLException failure) {
        return engine.mistake("SQLite cannot run this statement: " + text + "\n" + Frames.originLine()
                + Objects.toString(failure.getMessage(), "Its driver lacks the feature."));
    }

    /** SQL that this engine cannot run says nothing about the protocol, so it gives no verdict. */
    private @Nullable Object diagnosed(Supplier<String> text, Work work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException failure) {
            DatabaseFile.Refusal refusal = database.file.classify(failure);
            if (refusal == DatabaseFile.Refusal.UNSUPPORTED) {
                throw cannotRun(text.get(), failure);
            }
            if (refusal == DatabaseFile.Refusal.READ_ONLY && engine.isObserving()) {
                throw engine.mistake("an invariant must only read, but one tried to run: " + text.get());
            }
            if (refusal == DatabaseFile.Refusal.OTHER) {
                // A statement that broke a constraint leaves its transaction the write lock.
                unfinished = hasSnapshot = !autoCommit;
            }
            throw database.file.withSqlState(failure);
        }
    }

    private void setReadOnly(boolean readOnly) throws SQLException {
        if (this.readOnly != readOnly) {
            database.file.setReadOnly(real, readOnly);
            this.readOnly = readOnly;
        }
    }

    /** Closes without a step, as a crash does. */
    void drop() throws SQLException {
        if (closed) {
            return;
        }
        closed = true;
        database.open.remove(this);
        for (Statement statement : statements) {
            statement.close();
        }
        if (unfinished || tampered) {
            database.resource.write();
            database.releases++;
        }
        if (!autoCommit && !tampered) {
            try {
                real.rollback();
            } catch (SQLException alreadyRolledBackBySql) {
                tampered = true;
            }
        }
        setReadOnly(false);
        database.file.giveBack(real, tampered);
    }
}

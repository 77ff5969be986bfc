package dev.txprops.sim.internal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A JDBC connection on which each statement, commit and rollback is a step. The rest goes straight to the driver. */
final class SimConnection implements InvocationHandler {
    /** sqlite-jdbc's own default. */
    private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(3);

    private static final String STALE_WRITE =
            "SQLite refused a write from a transaction that had read older data (BUSY_SNAPSHOT). A READ COMMITTED database, such as PostgreSQL by default, would have allowed it, so this check may miss a lost update there.";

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
    private boolean autoCommit = true;
    private boolean readOnly;
    private boolean closed;

    /** Whether a transaction may be open: a statement has run, and no end of one has been seen since. */
    private boolean unfinished;

    /** Whether SQL such as BEGIN or PRAGMA may have changed the connection behind the driver's back. */
    private boolean tampered;

    private long rowsChanged;

    SimConnection(SimDatabase database, @Nullable Task opener) throws SQLException {
        this.database = database;
        this.engine = database.engine;
        this.opener = opener;
        this.real = database.file.borrow();
        this.rowsChanged = database.file.rowsChanged(real);
        if (engine.observing) {
            setReadOnly(true);
        }
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws SQLException {
        if (method.getDeclaringClass() == Object.class) {
            return Proxies.identity(self, method, arguments, database.name);
        }
        engine.task();
        String name = method.getName();
        if (name.equals("isClosed")) {
            return closed;
        }
        if (closed && !name.equals("close")) {
            throw new SQLException("the connection is closed");
        }
        Work forward = () -> Proxies.forward(real, method, arguments);
        switch (name) {
            case "createStatement", "prepareStatement" -> {
                String sql = name.equals("prepareStatement") ? (String) arguments[0] : "";
                boolean plain = !sql.isEmpty() && arguments.length == 1;
                Work prepare = plain ? () -> database.file.prepare(real, sql) : forward;
                Statement statement = (Statement) Objects.requireNonNull(diagnosed(() -> sql, prepare));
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
                // The driver leaves auto-commit mode for a savepoint.
                autoCommit = false;
                return step(() -> "SAVEPOINT", forward);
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
            case "setReadOnly" -> setReadOnly((Boolean) arguments[0] || engine.observing);
            case "isReadOnly" -> {
                return readOnly;
            }
            case "unwrap" -> {
                return ((Class<?>) arguments[0]).isInstance(self) ? self : forward.run();
            }
            default -> {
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
        unfinished = false;
    }

    /** Runs {@code work} as one step. If the database is busy, that is a step too, and it tries again when it is free. */
    @Nullable
    Object step(Supplier<String> text, Work work) throws SQLException {
        Task task = engine.task();
        if (task == null) {
            engine.reads |= database.resource;
            return attempt(text, work);
        }
        Operation operation = new Operation(Step.Kind.SQL, database.name, text);
        AtomicBoolean timedOut = new AtomicBoolean();
        Timers.Timer timer = null;
        try {
            while (true) {
                engine.step(task, operation);
                engine.writes |= opener == null ? database.resource : opener.node.memory;
                boolean hadSnapshot = unfinished && !autoCommit;
                try {
                    return attempt(text, work);
                } catch (SQLException failure) {
                    engine.writes |= database.resource;
                    DatabaseFile.Refusal refusal = database.file.classify(failure);
                    boolean busy = refusal == DatabaseFile.Refusal.BUSY;
                    // SQLite never lets a reader wait to become the writer, as that could deadlock.
                    if (refusal == DatabaseFile.Refusal.STALE || (busy && hadSnapshot)) {
                        engine.trace.remarks.add(STALE_WRITE);
                    }
                    if (!busy || hadSnapshot || timedOut.get()) {
                        engine.result(String.valueOf(failure.getMessage()));
                        throw timedOut.get() ? engine.inject(task, failure) : failure;
                    }
                }
                engine.result("busy, so it waits");
                if (timer == null) {
                    timer = engine.timers.add(
                            task.name,
                            task.node,
                            BUSY_TIMEOUT,
                            task.lane + " stops waiting for " + database.name,
                            () -> timedOut.set(true));
                }
                int seen = database.releases;
                operation.onlyWhen(
                        () -> database.releases != seen || timedOut.get(), () -> "the write lock of " + database.name);
            }
        } finally {
            engine.timers.cancel(timer);
        }
    }

    private @Nullable Object attempt(Supplier<String> text, Work work) throws SQLException {
        if (closed) {
            throw new SQLException("the connection is closed");
        }
        database.lastUser = this;
        int releases = database.releases;
        Object result = diagnosed(text, work);
        // SQL is never parsed: only a query outside a transaction is known to be just a read.
        boolean query = result instanceof ResultSet || Boolean.TRUE.equals(result);
        engine.reads |= database.resource;
        if (!autoCommit || tampered || !query) {
            engine.writes |= database.resource;
        }
        unfinished = !autoCommit;
        tampered |= autoCommit && !query && database.releases == releases && !closed;
        noticeChanges();
        return result;
    }

    /** Tells the node once changed rows have been committed. A commit that changed none must not wake its passes. */
    void noticeChanges() throws SQLException {
        if (!closed && (engine.changes & database.resource) != 0 && database.file.rowsChanged(real) != rowsChanged) {
            rowsChanged = database.file.rowsChanged(real);
            database.dataChanged();
        }
    }

    /** SQL that this engine cannot run says nothing about the protocol, so it gives no verdict. */
    private @Nullable Object diagnosed(Supplier<String> text, Work work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException failure) {
            DatabaseFile.Refusal refusal = database.file.classify(failure);
            if (refusal == DatabaseFile.Refusal.UNSUPPORTED) {
                throw engine.mistake("SQLite cannot run this statement: " + text.get() + "\n" + failure.getMessage());
            }
            if (refusal == DatabaseFile.Refusal.READ_ONLY && engine.observing) {
                throw engine.mistake("an invariant must only read, but one tried to run: " + text.get());
            }
            throw failure;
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
            engine.writes |= database.resource;
            database.releases++;
        }
        if (!autoCommit && !tampered) {
            real.rollback();
        }
        setReadOnly(false);
        database.file.giveBack(real, tampered);
    }
}

package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Operation;
import dev.txprops.sim.internal.runtime.Task;
import dev.txprops.sim.internal.runtime.Timers;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One driver call as a step, and as one more each time that it is blocked. */
final class SqlStep implements Request {
    /** A driver call. */
    interface Work {
        @Nullable
        Object run() throws SQLException;
    }

    private final SimConnection connection;
    private final SimDatabase database;
    private final Engine engine;
    private final Kind kind;
    private final String sql;
    private final Work work;
    private final Operation operation;
    private final Supplier<String> text;

    /** Null for the wiring and for invariants, which take no steps. */
    private final @Nullable Task task;

    private @Nullable Statement statement;
    private @Nullable Duration queryTimeout;
    private Timers.@Nullable Timer timer;
    private boolean timedOut;
    private boolean onlyRead;

    SqlStep(SimConnection connection, Kind kind, String sql, Supplier<String> text, Work work) {
        this.connection = connection;
        this.database = connection.database;
        this.engine = database.engine;
        this.kind = kind;
        this.sql = sql;
        this.text = text;
        this.work = work;
        this.task = connection.user();
        this.operation = new Operation(Step.Kind.SQL, database.name, text);
    }

    /** For the connection's own calls, such as commit. */
    SqlStep(SimConnection connection, Kind kind, String sql, Work work) {
        this(connection, kind, sql, () -> sql, work);
    }

    SqlStep on(Statement statement, int queryTimeoutSeconds) {
        this.statement = statement;
        this.queryTimeout = queryTimeoutSeconds > 0 ? Duration.ofSeconds(queryTimeoutSeconds) : null;
        return this;
    }

    /** Runs the call as a step; at once for the wiring, and read-only for an invariant. */
    @Nullable
    Object take() throws SQLException {
        if (task == null) {
            return connection.withReadOnly(engine.isObserving(), this::execute);
        }
        try {
            awaitTurn();
            return execute();
        } catch (SQLException failure) {
            engine.result(String.valueOf(failure.getMessage()));
            throw timedOut ? engine.exceptions().inject(task, failure) : failure;
        } finally {
            engine.timers().cancel(timer);
        }
    }

    /** Returns once the scheduler has picked this step. */
    void awaitTurn() {
        if (task != null) {
            engine.step(task, operation);
            // A crash of the opener's node closes the connection.
            Task opener = connection.opener;
            (opener == null ? database.resource : opener.host().memory()).write();
        }
    }

    private @Nullable Object execute() throws SQLException {
        connection.requireOpen();
        try {
            return connection.session.execute(this);
        } catch (SQLException failure) {
            Backend.Refusal refusal = database.backend.classify(failure);
            if (refusal == Backend.Refusal.UNSUPPORTED) {
                throw connection.cannotRun(text.get(), failure);
            }
            if (refusal == Backend.Refusal.READ_ONLY && engine.isObserving()) {
                throw engine.mistake("an invariant must only read, but one tried to run: " + text.get());
            }
            throw failure;
        } finally {
            database.resource.read();
            if (!onlyRead) {
                database.resource.write();
            }
        }
    }

    @Override
    public boolean block(Wait wait) {
        if (task == null) {
            throw engine.mistake("only an actor can wait, but the wiring or an invariant would have to wait for "
                    + wait.obstacle().get() + " to run: " + text.get());
        }
        database.resource.write();
        engine.result(wait.result());
        if (timer == null && wait.timeout() != null) {
            String event = task.lane() + " stops waiting for " + database.name;
            timer = engine.timers().add(task.name(), task.host(), wait.timeout(), event, () -> timedOut = true);
        }
        operation.onlyWhen(() -> timedOut || wait.over().getAsBoolean(), wait.obstacle());
        awaitTurn();
        return !timedOut;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public String sql() {
        return sql;
    }

    @Override
    public @Nullable Statement statement() {
        return statement;
    }

    @Override
    public @Nullable Duration queryTimeout() {
        return queryTimeout;
    }

    @Override
    public @Nullable Object callDriver() throws SQLException {
        connection.requireOpen();
        return work.run();
    }

    @Override
    public void onlyRead() {
        onlyRead = true;
    }
}

package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Operation;
import dev.txprops.sim.internal.runtime.Task;
import dev.txprops.sim.internal.runtime.Timers;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One driver call as a step. If the database is busy, that is a step too, and it tries again when it is free. */
final class SqlStep {
    /** sqlite-jdbc's own default. */
    private static final Duration BUSY_TIMEOUT = Duration.ofSeconds(3);

    private static final String STALE_WRITE =
            "SQLite refused a write from a transaction that had read older data (BUSY_SNAPSHOT). A READ COMMITTED database, such as PostgreSQL by default, would have allowed it, so this check may miss a lost update there.";
    private static final String OWN_LOCK =
            "An actor gave up waiting for a write lock that it holds itself, on another connection. SQLite has one writer a file; a database with row locks might have let it through, so this check may miss what comes after.";

    private final SimConnection connection;
    private final SimDatabase database;
    private final Engine engine;
    private final Task task;
    private Timers.@Nullable Timer timer;
    private boolean timedOut;

    SqlStep(SimConnection connection, Task task) {
        this.connection = connection;
        this.database = connection.database;
        this.engine = database.engine;
        this.task = task;
    }

    @Nullable
    Object take(Supplier<String> text, SimConnection.Work work) throws SQLException {
        Operation operation = new Operation(Step.Kind.SQL, database.name, text);
        try {
            while (true) {
                engine.step(task, operation);
                (connection.opener == null
                                ? database.resource
                                : connection.opener.host().memory())
                        .write();
                try {
                    return connection.attempt(text, work);
                } catch (SQLException failure) {
                    database.resource.write();
                    throwUnlessWorthWaiting(failure);
                }
                awaitTheLock(operation);
            }
        } finally {
            engine.timers().cancel(timer);
        }
    }

    private void throwUnlessWorthWaiting(SQLException failure) throws SQLException {
        DatabaseFile.Refusal refusal = database.file.classify(failure);
        boolean busy = refusal == DatabaseFile.Refusal.BUSY;
        // SQLite never lets a reader wait to become the writer, as that could deadlock.
        if (refusal == DatabaseFile.Refusal.STALE || (busy && connection.hasSnapshot)) {
            engine.remark(STALE_WRITE);
        } else if (busy && !timedOut) {
            return;
        } else if (busy && database.open.stream().anyMatch(other -> other.opener == task && other.hasSnapshot)) {
            engine.remark(OWN_LOCK);
        }
        engine.result(String.valueOf(failure.getMessage()));
        throw timedOut ? engine.exceptions().inject(task, failure) : failure;
    }

    private void awaitTheLock(Operation operation) {
        engine.result("busy, so it waits");
        if (timer == null) {
            timer = engine.timers()
                    .add(
                            task.name(),
                            task.host(),
                            BUSY_TIMEOUT,
                            task.lane() + " stops waiting for " + database.name,
                            () -> timedOut = true);
        }
        int seen = database.releases;
        operation.onlyWhen(() -> database.releases != seen || timedOut, () -> "the write lock of " + database.name);
    }
}

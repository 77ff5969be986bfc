package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Database;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Host;
import dev.txprops.sim.internal.runtime.Resource;
import dev.txprops.sim.internal.runtime.Task;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Puts a database file under the scheduler: who is connected, what has changed, and what invariants see. */
public final class SimDatabase implements Database {
    final Engine engine;
    final String name;
    final DatabaseFile file;
    final Resource resource;
    final List<SimConnection> open = new ArrayList<>();

    /** How many write transactions have ended; a busy writer waits for the next. */
    int releases;

    /** The connection that ran the latest statement. */
    @Nullable
    SimConnection lastUser;

    private final Host node;
    private final Map<String, List<List<@Nullable Object>>> answers = new HashMap<>();
    private final Set<Host> clients = new HashSet<>();
    private @Nullable SimConnection lockHolder;

    public SimDatabase(Engine engine, Host node, String name, DatabaseFile file) {
        this.engine = engine;
        this.node = node;
        this.name = name;
        this.file = file;
        this.resource = engine.newResource();
        engine.show(this::addTo);
        file.onTransactionEnd(committed -> {
            releases++;
            resource.write();
            if (committed) {
                answers.clear();
                resource.change();
            }
        });
    }

    /** Hears that a commit changed rows. */
    void dataChanged() {
        node.stateChanged();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Task task = engine.task();
        SimConnection connection = new SimConnection(this, task);
        open.add(connection);
        if (task != null && clients.add(task.host())) {
            task.host().onCrash(() -> drop(other -> other.opener != null && other.opener.host() == task.host()));
        }
        return connection.proxy;
    }

    @Override
    public List<List<@Nullable Object>> rows(String query) {
        engine.task();
        resource.read();
        return answers.computeIfAbsent(query, sql -> {
            try {
                return file.query(sql);
            } catch (SQLException failure) {
                throw engine.mistake(
                        file.classify(failure) == DatabaseFile.Refusal.READ_ONLY || failure.getErrorCode() == 0
                                ? "an invariant must only read, but one tried to run: " + sql
                                : "SQLite cannot run this query: " + sql + "\n" + failure.getMessage());
            }
        });
    }

    public void closeConnections() {
        file.onTransactionEnd(committed -> {});
        drop(connection -> true);
    }

    private void drop(Predicate<SimConnection> which) {
        try {
            for (SimConnection connection : open.stream().filter(which).toList()) {
                connection.drop();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private void addTo(State state) {
        try {
            state.tables().addAll(file.tables(name));
            lockHolder = !file.isWriteLocked() ? null : lockHolder == null ? lastUser : lockHolder;
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
        if (lockHolder != null && lockHolder.opener != null) {
            state.holds().add(new State.Hold(lockHolder.opener.lane(), "write lock"));
        }
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public int getLoginTimeout() {
        return 0;
    }

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) throws SQLException {
        if (!isWrapperFor(type)) {
            throw new SQLException(name + " is not a " + type.getName());
        }
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}

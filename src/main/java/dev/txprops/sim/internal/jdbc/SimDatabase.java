package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Database;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Host;
import dev.txprops.sim.internal.runtime.Resource;
import dev.txprops.sim.internal.runtime.Task;
import dev.txprops.sim.internal.runtime.VirtualClock;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Puts a {@link Backend} under the scheduler for one run: who is connected, what has changed, what invariants see. */
public final class SimDatabase extends PlainDataSource implements Database {
    final Engine engine;
    final String name;
    final Backend backend;
    final Resource resource;
    final List<SimConnection> open = new ArrayList<>();

    private final Host node;
    private final Map<String, List<List<@Nullable Object>>> answers = new HashMap<>();
    private final Set<Host> clients = new HashSet<>();
    private @Nullable Random random;
    private boolean clockWasRead;
    private boolean over;

    public SimDatabase(Engine engine, Host node, String name, Backend backend) {
        this.engine = engine;
        this.node = node;
        this.name = name;
        this.backend = backend;
        this.resource = engine.newResource();
        engine.show(state -> must(() -> backend.describe(state)));
        try {
            backend.startRun(new Context());
        } catch (SQLException failure) {
            throw new Inconclusive(backend.product() + " cannot reset " + name + ": " + failure.getMessage());
        }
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
        List<List<@Nullable Object>> rows = answers.get(query);
        if (rows == null) {
            clockWasRead = false;
            rows = ask(query);
            if (!clockWasRead) {
                answers.put(query, rows);
            }
        }
        return rows;
    }

    private List<List<@Nullable Object>> ask(String query) {
        try {
            return backend.query(query);
        } catch (SQLException failure) {
            throw engine.mistake(
                    backend.classify(failure) == Backend.Refusal.READ_ONLY
                            ? "an invariant must only read, but one tried to run: " + query
                            : backend.product() + " cannot run this query: " + query + "\n" + failure.getMessage());
        }
    }

    /** Ends the run. */
    public void closeConnections() {
        over = true;
        drop(connection -> true);
        must(backend::endRun);
    }

    private void drop(Predicate<SimConnection> which) {
        for (SimConnection connection : List.copyOf(open)) {
            if (which.test(connection)) {
                must(connection::drop);
            }
        }
    }

    private interface Chore {
        void run() throws SQLException;
    }

    /** For the simulator's own work, whose failure is not the user's to handle. */
    private static void must(Chore chore) {
        try {
            chore.run();
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private final class Context implements RunContext {
        @Override
        public String name() {
            return name;
        }

        @Override
        public long now() {
            clockWasRead = true;
            return new VirtualClock(engine.timers()::read, java.time.ZoneOffset.UTC).millis();
        }

        @Override
        public long random() {
            resource.write();
            if (random == null) {
                random = new Random(name.hashCode());
            }
            return random.nextLong();
        }

        @Override
        public void committed(boolean changedRows) {
            if (!over) {
                answers.clear();
                resource.change();
                if (changedRows) {
                    resource.wakePasses();
                    node.stateChanged();
                }
            }
        }

        @Override
        public void remark(String remark) {
            engine.remark(remark);
        }

        @Override
        public Inconclusive refuse(String reason) {
            return engine.mistake(reason);
        }
    }
}

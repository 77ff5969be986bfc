package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.jdbc.Request.Kind;
import dev.txprops.sim.internal.jdbc.SqlStep.Work;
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
import org.jspecify.annotations.Nullable;

/** A JDBC connection on which each statement, commit and rollback is a step. The rest goes straight to the driver. */
final class SimConnection implements InvocationHandler {
    /** What cleaning up after an Error calls. It changes nothing after a crash, and frameworks log it if it throws. */
    private static final Set<String> CLEANUP = Set.of("rollback", "close");

    final Connection proxy = Proxies.of(Connection.class, this);
    final SimDatabase database;
    final Session session;
    final @Nullable Task opener;

    /** The driver's statements that are open. */
    final List<Statement> statements = new ArrayList<>();

    private final Engine engine;
    private final boolean openedByInvariant;
    private boolean readOnly;
    private boolean closed;

    SimConnection(SimDatabase database, @Nullable Task opener) throws SQLException {
        this.database = database;
        this.engine = database.engine;
        this.opener = opener;
        this.session = database.backend.connect(opener == null ? "" : opener.lane());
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
        if (!name.equals("close")) {
            requireOpen();
        }
        Work forward = () -> Proxies.forward(session.driver(), method, arguments);
        switch (name) {
            case "createStatement", "prepareStatement", "prepareCall" -> {
                String sql = name.equals("createStatement") ? "" : (String) arguments[0];
                boolean plain = name.equals("prepareStatement") && arguments.length == 1;
                Work prepare = plain ? () -> session.prepare(sql) : forward;
                Statement statement = (Statement) supported(sql.isEmpty() ? "Connection." + name : sql, prepare);
                statements.add(statement);
                return Proxies.of(method.getReturnType(), new SimStatement(this, statement, sql, plain));
            }
            case "commit" -> end(Kind.COMMIT, forward);
            case "rollback" -> {
                if (arguments == null) {
                    end(Kind.ROLLBACK, forward);
                } else {
                    new SqlStep(this, Kind.SAVEPOINT, "ROLLBACK TO SAVEPOINT", forward).take();
                }
            }
            case "setSavepoint" -> {
                return new SqlStep(this, Kind.SAVEPOINT, "SAVEPOINT", forward).take();
            }
            case "getMetaData" -> {
                return metaData();
            }
            case "createArrayOf", "createBlob", "createClob", "createNClob", "createSQLXML", "createStruct" -> {
                return supported("Connection." + name, forward);
            }
            case "setAutoCommit" -> {
                if ((Boolean) arguments[0] && !session.driver().getAutoCommit()) {
                    end(Kind.COMMIT, forward);
                } else {
                    forward.run();
                }
            }
            case "close", "abort" -> close();
            case "setReadOnly" -> setReadOnly((Boolean) arguments[0]);
            case "isReadOnly" -> {
                return readOnly;
            }
            case "unwrap" -> {
                return ((Class<?>) arguments[0]).isInstance(self) ? self : forward.run();
            }
            default -> {
                if (name.startsWith("set")) {
                    session.taint();
                }
                return forward.run();
            }
        }
        return null;
    }

    /** Ending a transaction that has run nothing is no step: it has taken no lock and no snapshot. */
    private void end(Kind kind, Work work) throws SQLException {
        if (session.inTransaction()) {
            new SqlStep(this, kind, kind.name(), work).take();
        } else {
            work.run();
        }
    }

    private void close() throws SQLException {
        if (!closed && session.inTransaction()) {
            new SqlStep(this, Kind.ROLLBACK, "close, which rolls back", () -> null).awaitTurn();
        }
        drop();
    }

    /** The task that is using this connection; null for the wiring or an invariant. */
    @Nullable
    Task user() {
        Task task = engine.task();
        if (task == null ? opener != null : openedByInvariant) {
            throw engine.mistake(
                    "an invariant and an actor used the same connection, so the invariant could see uncommitted rows. Spring shares it through the thread. In invariants, read with Database.rows.");
        }
        return task;
    }

    void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLException("the connection is closed");
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Its queries take no step, and the driver may leave them open. */
    private DatabaseMetaData metaData() throws SQLException {
        DatabaseMetaData data = session.driver().getMetaData();
        return Proxies.of(DatabaseMetaData.class, (self, method, arguments) -> {
            if (method.getReturnType() == ResultSet.class) {
                session.taint();
            }
            return method.getName().equals("getConnection") ? proxy : Proxies.forward(data, method, arguments);
        });
    }

    /** Making a statement or a value fails only if the driver lacks something. */
    private Object supported(String text, Work work) {
        try {
            return Optional.ofNullable(work.run()).orElseThrow(SQLException::new);
        } catch (SQLException failure) {
            throw cannotRun(text, failure);
        }
    }

    /** SQL that this engine cannot run says nothing about the protocol, so it gives no verdict. */
    Inconclusive cannotRun(String text, SQLException failure) {
        return engine.mistake(database.backend.product() + " cannot run this statement: " + text + "\n"
                + Frames.originLine() + Objects.toString(failure.getMessage(), "Its driver lacks the feature."));
    }

    @Nullable
    Object withReadOnly(boolean forced, Work work) throws SQLException {
        boolean before = readOnly;
        setReadOnly(before || forced);
        try {
            return work.run();
        } finally {
            setReadOnly(before);
        }
    }

    private void setReadOnly(boolean readOnly) throws SQLException {
        if (this.readOnly != readOnly) {
            session.setReadOnly(readOnly);
            this.readOnly = readOnly;
        }
    }

    /** Closes without a step, as a crash does. */
    void drop() throws SQLException {
        if (!closed) {
            closed = true;
            database.open.remove(this);
            if (session.mayHoldLocks()) {
                database.resource.write();
            }
            session.close(statements);
        }
    }
}

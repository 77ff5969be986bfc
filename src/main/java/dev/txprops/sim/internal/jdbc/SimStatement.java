package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Proxies;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A JDBC statement. It remembers its parameters, to show them and to run a batch one step at a time. */
final class SimStatement implements InvocationHandler {
    private record Parameter(Method setter, List<Object> arguments) {
        /** A stream can be read only once, and a batch sets each parameter again. */
        static Parameter of(Method setter, Object[] arguments) throws SQLException {
            try {
                int most = arguments.length > 2 && arguments[2] instanceof Integer length ? length : Integer.MAX_VALUE;
                if (arguments[1] instanceof InputStream stream) {
                    arguments[1] = new ByteArrayInputStream(stream.readNBytes(most));
                } else if (arguments[1] instanceof Reader reader) {
                    StringWriter text = new StringWriter();
                    reader.transferTo(text);
                    arguments[1] = new StringReader(text.toString());
                }
                return new Parameter(setter, Arrays.asList(arguments));
            } catch (IOException failure) {
                throw new SQLException(failure);
            }
        }

        String literal() {
            return SqlText.literal(setter.getName().equals("setNull") ? null : arguments.get(1));
        }

        void setAgain(Statement statement) throws SQLException {
            try {
                if (arguments.get(1) instanceof InputStream stream) {
                    stream.reset();
                } else if (arguments.get(1) instanceof Reader reader) {
                    reader.reset();
                }
            } catch (IOException failure) {
                throw new SQLException(failure);
            }
            Proxies.forward(statement, setter, arguments.toArray());
        }
    }

    /** The SQL and the parameters of one execution. */
    private record Execution(String sql, Map<Integer, Parameter> parameters) {
        String text() {
            return SqlText.of(sql, index -> {
                Parameter parameter = parameters.get(index);
                return parameter == null ? null : parameter.literal();
            });
        }
    }

    private final SimConnection connection;
    private final Engine engine;
    private final Statement real;
    private final String preparedSql;
    private final Map<Integer, Parameter> parameters = new HashMap<>();
    private final List<Execution> batch = new ArrayList<>();
    private SimResults.Rows rows = new SimResults.Rows();

    /** Whether the driver's statement is as good as new once {@link #results} is closed. Compiling one is slow. */
    private boolean reusable;

    private @Nullable ResultSet results;
    private boolean closed;
    private int queryTimeout;

    /** A {@code plain} statement was prepared from its SQL alone. */
    SimStatement(SimConnection connection, Statement real, String preparedSql, boolean plain) {
        this.reusable = plain;
        this.connection = connection;
        this.engine = connection.database.engine;
        this.real = real;
        this.preparedSql = preparedSql;
    }

    @Override
    public @Nullable Object invoke(Object self, Method method, Object[] arguments) throws SQLException {
        if (method.getDeclaringClass() == Object.class) {
            return Proxies.identity(self, method, arguments, preparedSql);
        }
        if (engine.isUnwinding() && method.getName().equals("close")) {
            return null;
        }
        engine.task();
        if (closed) {
            return switch (method.getName()) {
                case "close" -> null;
                case "isClosed" -> true;
                default -> throw new SQLException("the statement is closed");
            };
        }
        switch (method.getName()) {
            case "execute", "executeQuery", "executeUpdate", "executeLargeUpdate" -> {
                return wrap(self, execute(execution(arguments), () -> Proxies.forward(real, method, arguments)));
            }
            case "addBatch" -> batch.add(execution(arguments));
            case "clearBatch" -> batch.clear();
            case "executeBatch" -> {
                return executeBatch();
            }
            case "executeLargeBatch" -> {
                return IntStream.of(executeBatch()).asLongStream().toArray();
            }
            // The driver would turn it into a real wait for the write lock.
            case "setQueryTimeout" -> queryTimeout = (Integer) arguments[0];
            case "getQueryTimeout" -> {
                return queryTimeout;
            }
            case "clearParameters" -> {
                parameters.clear();
                ((PreparedStatement) real).clearParameters();
            }
            case "getConnection" -> {
                return connection.proxy;
            }
            case "close" -> {
                closed = true;
                if (connection.isClosed()) {
                    return null;
                }
                if (connection.statements.remove(real) && reusable) {
                    if (results != null) {
                        results.close();
                    }
                    connection.session.recycle(preparedSql, (PreparedStatement) real);
                } else {
                    real.close();
                }
                connection.session.settle();
            }
            case "getGeneratedKeys" -> {
                connection.requireOpen();
                return wrap(self, connection.session.generatedKeys(real));
            }
            default -> {
                if (method.getDeclaringClass() == PreparedStatement.class
                        && method.getName().startsWith("set")) {
                    parameters.put((Integer) arguments[0], Parameter.of(method, arguments));
                } else if (!method.getName().equals("getWarnings")) {
                    reusable = false;
                }
                return wrap(self, Proxies.forward(real, method, arguments));
            }
        }
        return null;
    }

    private Execution execution(Object @Nullable [] arguments) {
        return new Execution(arguments == null ? preparedSql : (String) arguments[0], Map.copyOf(parameters));
    }

    private @Nullable Object execute(Execution execution, SqlStep.Work work) throws SQLException {
        Object result = new SqlStep(connection, Request.Kind.STATEMENT, execution.sql, execution::text, () -> {
                    boolean wasReusable = reusable;
                    reusable = false;
                    Object outcome = work.run();
                    reusable = wasReusable && !(outcome instanceof Boolean);
                    results = outcome instanceof ResultSet open ? open : results;
                    return outcome;
                })
                .on(real, queryTimeout)
                .take();
        rows = new SimResults.Rows();
        if (engine.task() != null) {
            if (result instanceof ResultSet || Boolean.TRUE.equals(result)) {
                engine.result(rows::toString);
            } else {
                int count = result instanceof Number number ? number.intValue() : real.getUpdateCount();
                engine.result(() -> count == 1 ? "1 row" : count + " rows");
            }
        }
        return result;
    }

    private int[] executeBatch() throws SQLException {
        List<Execution> executions = List.copyOf(batch);
        batch.clear();
        int[] counts = new int[executions.size()];
        for (int i = 0; i < counts.length; i++) {
            Execution execution = executions.get(i);
            counts[i] = (Integer) Objects.requireNonNull(execute(execution, () -> {
                for (Parameter parameter : execution.parameters.values()) {
                    parameter.setAgain(real);
                }
                return preparedSql.isEmpty()
                        ? real.executeUpdate(execution.sql)
                        : ((PreparedStatement) real).executeUpdate();
            }));
        }
        return counts;
    }

    private @Nullable Object wrap(Object self, @Nullable Object result) {
        return result instanceof ResultSet open
                ? Proxies.of(ResultSet.class, new SimResults(connection, self, open, rows))
                : result;
    }
}

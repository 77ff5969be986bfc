package dev.txprops.sim.internal;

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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A JDBC statement. It remembers its parameters, to show them and to run a batch one step at a time. */
final class SimStatement implements InvocationHandler {
    private record Parameter(Method setter, List<Object> arguments) {}

    /** The SQL and the parameters of one execution. */
    private record Execution(String sql, Map<Integer, Parameter> parameters) {
        /** On one line, with each parameter in place of its question mark. */
        String text() {
            int[] position = {0};
            return PLACEHOLDER.matcher(sql.strip().replaceAll("\\s+", " ")).replaceAll(match -> {
                Parameter parameter = match.group().equals("?") ? parameters.get(++position[0]) : null;
                if (parameter == null) {
                    return Matcher.quoteReplacement(match.group());
                }
                Object value = parameter.setter.getName().equals("setNull") ? null : parameter.arguments.get(1);
                return Matcher.quoteReplacement(Values.show(value instanceof Enum ? value.toString() : value));
            });
        }
    }

    private static final Pattern PLACEHOLDER = Pattern.compile("'[^']*'|\\?");

    private final SimConnection connection;
    private final Engine engine;
    private final Statement real;
    private final String preparedSql;
    private final boolean plain;
    private final Map<Integer, Parameter> parameters = new HashMap<>();
    private final List<Execution> batch = new ArrayList<>();
    private SimResults.Rows rows = new SimResults.Rows();

    /** Whether the driver's statement is as good as new once {@link #results} is closed. Compiling one is slow. */
    private boolean reusable;

    private @Nullable ResultSet results;
    private boolean closed;

    /** A {@code plain} statement was prepared from its SQL alone, so it gives no generated keys. */
    SimStatement(SimConnection connection, Statement real, String preparedSql, boolean plain) {
        this.plain = plain;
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
            case "getConnection" -> {
                return connection.proxy;
            }
            case "close" -> {
                closed = true;
                if (connection.statements.remove(real) && reusable) {
                    if (results != null) {
                        results.close();
                    }
                    connection.database.file.keep(connection.real, preparedSql, (PreparedStatement) real);
                } else {
                    real.close();
                }
                connection.noticeChanges();
            }
            default -> {
                if (method.getDeclaringClass() == PreparedStatement.class
                        && method.getName().startsWith("set")) {
                    parameters.put((Integer) arguments[0], new Parameter(method, Arrays.asList(arguments)));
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

    private @Nullable Object execute(Execution execution, SimConnection.Work work) throws SQLException {
        Object result = connection.step(execution::text, () -> {
            boolean wasReusable = reusable;
            reusable = false;
            connection.database.file.fetchKeys(connection.real, !plain);
            Object outcome = work.run();
            reusable = wasReusable && !(outcome instanceof Boolean);
            results = outcome instanceof ResultSet open ? open : results;
            return outcome;
        });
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
                    Proxies.forward(real, parameter.setter, parameter.arguments.toArray());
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

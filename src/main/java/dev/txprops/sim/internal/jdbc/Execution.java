package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.internal.support.Proxies;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.reflect.Method;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The SQL and the parameters of one execution of a statement, kept to show it and to put it into a batch. */
record Execution(String sql, List<Parameter> parameters) {
    /** One call of a setter. Its first argument is the parameter's index, and its second the value. */
    record Parameter(Method setter, List<Object> arguments) {
        /** A batch sets each parameter again, but a stream can be read only once, and a date may have moved by then. */
        @SuppressWarnings("JavaUtilDate")
        static Parameter of(Method setter, Object[] arguments) throws SQLException {
            try {
                int most = arguments.length > 2 && arguments[2] instanceof Integer length ? length : Integer.MAX_VALUE;
                if (arguments[1] instanceof InputStream stream) {
                    arguments[1] = new ByteArrayInputStream(stream.readNBytes(most));
                } else if (arguments[1] instanceof Reader reader) {
                    StringWriter text = new StringWriter();
                    reader.transferTo(text);
                    arguments[1] = new StringReader(text.toString());
                } else if (arguments[1] instanceof Date date) {
                    arguments[1] = date.clone();
                }
                return new Parameter(setter, Arrays.asList(arguments));
            } catch (IOException failure) {
                throw new SQLException(failure);
            }
        }

        int index() {
            return (Integer) arguments.get(0);
        }

        private String literal() {
            return SqlText.literal(setter.getName().equals("setNull") ? null : arguments.get(1));
        }

        private void setAgain(Statement statement) throws SQLException {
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

    String text() {
        Map<Integer, String> literals = new HashMap<>();
        parameters.forEach(parameter -> literals.put(parameter.index(), parameter.literal()));
        return SqlText.of(sql, literals::get);
    }

    void addToBatch(PreparedStatement statement) throws SQLException {
        for (Parameter parameter : parameters) {
            parameter.setAgain(statement);
        }
        statement.addBatch();
    }
}

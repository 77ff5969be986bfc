package dev.txprops.sim.internal.jdbc.sqlite;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.Function;
import org.sqlite.core.Codes;

/**
 * Takes the place of SQLite's functions that read the real clock or real entropy. A date function only swaps "now" for
 * the virtual time, and leaves the rest to the original, on a connection that has no replacements.
 */
final class VirtualFunctions implements AutoCloseable {
    private static final int ANY_NUMBER = -1;
    private static final Set<String> NOW_IN_MILLISECONDS = Set.of("subsec", "subsecond");

    /** A function of SQL values. */
    interface Body {
        @Nullable
        Object apply(List<@Nullable Object> arguments) throws SQLException;
    }

    private final LongSupplier clock;
    private final LongSupplier random;
    private @Nullable Link originals;

    VirtualFunctions(LongSupplier clock, LongSupplier random) {
        this.clock = clock;
        this.random = random;
    }

    void install(Connection connection) throws SQLException {
        // Indexes and generated columns may call only deterministic functions.
        int constant = Function.FLAG_DETERMINISTIC;
        for (String name : List.of("date", "time", "datetime", "julianday", "unixepoch")) {
            define(connection, name, ANY_NUMBER, constant, arguments -> original(name, atNow(arguments, 0)));
        }
        define(connection, "strftime", ANY_NUMBER, constant, arguments -> original("strftime", atNow(arguments, 1)));
        define(connection, "timediff", 2, constant, arguments -> original("timediff", atNow(atNow(arguments, 0), 1)));
        define(connection, "current_date", 0, 0, none -> original("date", atNow(none, 0)));
        define(connection, "current_time", 0, 0, none -> original("time", atNow(none, 0)));
        define(connection, "current_timestamp", 0, 0, none -> original("datetime", atNow(none, 0)));
        define(connection, "random", 0, 0, none -> random.getAsLong());
        define(connection, "randomblob", 1, 0, size -> {
            // The original decides the length, whatever the argument is.
            byte[] bytes = (byte[]) Objects.requireNonNull(original("randomblob", size));
            new Random(random.getAsLong()).nextBytes(bytes);
            return bytes;
        });
    }

    /** Puts the virtual time at {@code position}, if the value there is left out or means "now". */
    private List<@Nullable Object> atNow(List<@Nullable Object> arguments, int position) {
        if (arguments.size() == position) {
            arguments.add("now");
        }
        String value = arguments.size() > position && arguments.get(position) instanceof String text
                ? text.toLowerCase(Locale.ROOT)
                : "";
        if (value.equals("now") || NOW_IN_MILLISECONDS.contains(value)) {
            arguments.set(position, Instant.ofEpochMilli(clock.getAsLong()).toString());
        }
        if (NOW_IN_MILLISECONDS.contains(value)) {
            arguments.add("subsec");
        }
        return arguments;
    }

    private @Nullable Object original(String name, List<@Nullable Object> arguments) throws SQLException {
        if (originals == null) {
            originals = Link.inMemory();
        }
        String call = "SELECT " + name + "(" + String.join(", ", Collections.nCopies(arguments.size(), "?")) + ")";
        return originals.query(call, arguments).get(0).get(0);
    }

    static void define(Connection connection, String name, int arity, int flags, Body body) throws SQLException {
        Function.create(connection, name, new Adapter(body), arity, flags);
    }

    @Override
    public void close() throws SQLException {
        if (originals != null) {
            originals.close();
        }
    }

    private static final class Adapter extends Function {
        private final Body body;

        Adapter(Body body) {
            this.body = body;
        }

        @Override
        protected void xFunc() throws SQLException {
            List<@Nullable Object> arguments = new ArrayList<>();
            for (int i = 0; i < args(); i++) {
                arguments.add(argument(i));
            }
            Object value = body.apply(arguments);
            if (value instanceof Double real) {
                result(real);
            } else if (value instanceof Number whole) {
                result(whole.longValue());
            } else if (value instanceof String text) {
                result(text);
            } else if (value instanceof byte[] bytes) {
                result(bytes);
            } else {
                result();
            }
        }

        private @Nullable Object argument(int index) throws SQLException {
            return switch (value_type(index)) {
                case Codes.SQLITE_NULL -> null;
                case Codes.SQLITE_INTEGER -> (Object) value_long(index);
                case Codes.SQLITE_FLOAT -> (Object) value_double(index);
                default -> value_text(index);
            };
        }
    }
}

package dev.txprops.sim.internal.jdbc.postgres;

import dev.txprops.sim.internal.jdbc.RunContext;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A session's timeouts in milliseconds, 0 for none. {@link Rewrite} renames the settings, so that the server keeps
 * their values through SET LOCAL and rollbacks but never acts on them; they run in virtual time.
 */
record Timeouts(long lock, long statement) {
    static final Timeouts NONE = new Timeouts(0, 0);

    /** The first two are virtual, and the rest are refused. */
    static final List<String> NAMES = List.of(
            "lock_timeout",
            "statement_timeout",
            "idle_in_transaction_session_timeout",
            "idle_session_timeout",
            "transaction_timeout");

    /** Unlike a SELECT, these take no snapshot. */
    private static final String SHOW = "SHOW lock_timeout; SHOW statement_timeout;"
            + NAMES.stream().map(name -> "SHOW txprops." + name).collect(Collectors.joining(";"));

    private static final Pattern VALUE = Pattern.compile("\\s*(\\d+(?:\\.\\d*)?)\\s*(us|ms|s|min|h|d)?\\s*");
    private static final Map<String, Double> MILLIS =
            Map.of("us", 1e-3, "s", 1e3, "min", 60e3, "h", 3600e3, "d", 86_400e3);

    static Timeouts of(PostgresLink link, RunContext run) throws SQLException {
        List<String> shown = link.call(SHOW);
        for (int real = 0; real < 2; real++) {
            if (!shown.get(shown.size() - NAMES.size() - 2 + real).equals("0")) {
                throw run.refuse(
                        NAMES.get(real)
                                + " was set under a name that is a parameter or is put together, so it would run in real time. Write the name out in the SQL.");
            }
        }
        long[] millis = new long[NAMES.size()];
        for (int i = 0; i < millis.length; i++) {
            String setting = shown.get(shown.size() - millis.length + i);
            Matcher value = VALUE.matcher(setting);
            if (!value.matches()) {
                throw run.refuse(NAMES.get(i) + " is set to '" + setting + "', which is not a length of time");
            }
            double unit = MILLIS.getOrDefault(Objects.toString(value.group(2), "ms"), 1.0);
            millis[i] = Math.round(Double.parseDouble(value.group(1)) * unit);
            if (i > 1 && millis[i] > 0) {
                throw run.refuse(
                        NAMES.get(i)
                                + " does not run in virtual time, so leave it unset under txprops; lock_timeout and statement_timeout do");
            }
        }
        return new Timeouts(millis[0], millis[1]);
    }

    /** Renames a setting, given as name=value, if it is a timeout. */
    static String madeVirtual(String setting) {
        return NAMES.contains(setting.split("=", 2)[0]) ? "txprops." + setting : setting;
    }

    /** Adds JDBC's own limit on a statement. */
    Timeouts within(@Nullable Duration limit) {
        return limit == null || (statement > 0 && statement < limit.toMillis())
                ? this
                : new Timeouts(lock, limit.toMillis());
    }
}

package dev.txprops.gallery.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.lab.internal.Contention;
import dev.txprops.lab.internal.Contention.Row;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** One of the contention lab's standard tables, as bars from zero. */
record Chart(String title, String measure, List<Bar> bars) {
    /** {@code length} is in percent of the longest bar. */
    record Bar(String label, long length, String figure, long overruns) {}

    static List<Chart> ofContention() {
        Contention.Tables tables = Contention.standardTables();
        return List.of(
                of(
                        "WATCH as the clients grow",
                        "retries a job",
                        tables.byClients(),
                        row -> PlainText.count(row.settings().clients(), "client"),
                        Row::retriesPerJob,
                        "%.2f"),
                of(
                        "Three ways to count",
                        "ticks to finish every job",
                        tables.byScheme(),
                        row -> row.settings().scheme().toString(),
                        Row::ticks,
                        "%,.0f"),
                of(
                        "WATCH as the MULTI..EXEC block grows",
                        "share of all waiting that is spent behind a block",
                        tables.byBlock(),
                        row -> PlainText.count(row.settings().block(), "tick"),
                        Row::blockShare,
                        "%.0f%%"));
    }

    private static Chart of(
            String title,
            String measure,
            List<Row> rows,
            Function<Row, String> label,
            ToDoubleFunction<Row> value,
            String format) {
        double most = rows.stream().mapToDouble(value).max().orElseThrow();
        return new Chart(
                title,
                measure,
                rows.stream()
                        .map(row -> new Bar(
                                label.apply(row),
                                Math.round(100 * value.applyAsDouble(row) / most),
                                String.format(Locale.ROOT, format, value.applyAsDouble(row)),
                                row.overruns()))
                        .toList());
    }
}

package dev.txprops.io.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows as aligned columns for a terminal. */
public final class TextTable<T> {
    private final List<T> rows;
    private final List<List<String>> columns = new ArrayList<>();

    public TextTable(List<T> rows) {
        this.rows = rows;
    }

    /** Adds a column of words, flush left. */
    public TextTable<T> words(String heading, Function<T, Object> cell) {
        return column(heading, cell, "-");
    }

    /** Adds a column of figures, flush right. */
    public TextTable<T> figures(String heading, Function<T, Object> cell) {
        return column(heading, cell, "");
    }

    /** Adds a column of figures with a fixed number of decimals. */
    public TextTable<T> figures(String heading, int decimals, Function<T, Double> cell) {
        return figures(heading, row -> String.format(Locale.ROOT, "%." + decimals + "f", cell.apply(row)));
    }

    private TextTable<T> column(String heading, Function<T, Object> cell, String flag) {
        List<String> cells = Stream.concat(
                        Stream.of(heading), rows.stream().map(cell).map(String::valueOf))
                .toList();
        String format =
                "%" + flag + cells.stream().mapToInt(String::length).max().orElseThrow() + "s";
        columns.add(cells.stream().map(format::formatted).toList());
        return this;
    }

    @Override
    public String toString() {
        return IntStream.rangeClosed(0, rows.size())
                .mapToObj(line -> columns.stream()
                        .map(column -> column.get(line))
                        .collect(Collectors.joining("  ", "  ", ""))
                        .stripTrailing())
                .collect(Collectors.joining("\n"));
    }
}

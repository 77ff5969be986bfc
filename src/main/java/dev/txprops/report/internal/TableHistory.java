package dev.txprops.report.internal;

import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Every row that a table held in a run, each once, so that a page grows with the changes and not with the steps. */
record TableHistory(String store, String name, List<String> columns, List<Span<List<String>>> rows) {
    static List<TableHistory> of(Trace trace) {
        return Span.in(
                        trace,
                        state -> state.tables().stream()
                                .map(TableHistory::emptied)
                                .toList())
                .stream()
                .map(Span::value)
                .distinct()
                .map(table -> new TableHistory(
                        table.store(),
                        table.name(),
                        table.columns(),
                        updatesTogether(Span.in(trace, state -> rowsOf(table, state)))))
                .toList();
    }

    /** Whether the rows are only what actors noted down, which a step's notes tell already. */
    boolean isHistory() {
        return name.equals("history") && columns.equals(List.of("entry"));
    }

    /** A history's own name says it all. */
    String title() {
        return isHistory() ? store : store + ": " + name;
    }

    /** What step number {@code step} did to the table: a line for each row that it wrote or deleted. */
    List<String> changes(int step) {
        List<String> changes = new ArrayList<>();
        for (Span<List<String>> row : rows) {
            if (row.from() == step) {
                changes.add(name + ": "
                        + String.join(columns.equals(List.of("key", "value")) ? " = " : " | ", row.value()));
            } else if (row.to() == step && rows.stream().noneMatch(other -> replaces(other, row))) {
                changes.add(name + ": " + row.value().get(0) + " is gone");
            }
        }
        return changes;
    }

    private static State.Table emptied(State.Table table) {
        return new State.Table(table.store(), table.name(), table.columns(), List.of());
    }

    private static List<List<String>> rowsOf(State.Table empty, State state) {
        return state.tables().stream()
                .filter(table -> emptied(table).equals(empty))
                .flatMap(table -> table.rows().stream())
                .toList();
    }

    /** Puts a row right under the one that it replaces. */
    private static List<Span<List<String>>> updatesTogether(List<Span<List<String>>> rows) {
        List<Span<List<String>>> ordered = new ArrayList<>();
        for (Span<List<String>> row : rows) {
            int old = IntStream.range(0, ordered.size())
                    .filter(i -> replaces(row, ordered.get(i)))
                    .findFirst()
                    .orElse(ordered.size() - 1);
            ordered.add(old + 1, row);
        }
        return ordered;
    }

    /** The first column is taken for the key. A wrong guess costs only the order of the rows. */
    private static boolean replaces(Span<List<String>> row, Span<List<String>> old) {
        return row.from() == old.to() && row.value().get(0).equals(old.value().get(0));
    }
}

package dev.txprops.sim.internal.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a query gave an invariant, in both of the forms in which it can be asked for. */
final class QueryAnswer {
    final List<List<@Nullable Object>> rows;
    private @Nullable List<String> column;

    QueryAnswer(List<List<@Nullable Object>> rows) {
        this.rows = rows;
    }

    List<String> column() {
        if (column == null) {
            column = rows.stream().map(row -> String.valueOf(row.get(0))).toList();
        }
        return column;
    }
}

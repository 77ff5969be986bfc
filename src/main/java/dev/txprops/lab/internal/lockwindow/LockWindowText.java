package dev.txprops.lab.internal.lockwindow;

import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.TextTable;
import dev.txprops.lab.internal.lockwindow.LockWindow.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lock-window lab's results, for people. */
public final class LockWindowText {
    private LockWindowText() {}

    /** A table for each loan that ran undisturbed, then the story of each kill. */
    public static String of(List<Row> rows) {
        Stream<String> tables = rows.stream()
                .filter(row -> row.trial().crash() == Trial.Crash.NONE)
                .collect(Collectors.groupingBy(row -> loan(row.trial()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(LockWindowText::table);
        Stream<String> stories = rows.stream()
                .filter(row -> row.trial().crash() != Trial.Crash.NONE)
                .map(LockWindowText::story);
        return Stream.concat(tables, stories).collect(Collectors.joining("\n\n"));
    }

    private static String table(List<Row> rows) {
        Row first = rows.get(0);
        return "%s, beside %s rival writes; membership takes %s ms\n\n%s"
                .formatted(
                        loan(first.trial()),
                        first.rivals(),
                        first.trial().slowMs(),
                        new TextTable<>(rows)
                                .words("mode", row -> row.trial().protocol())
                                .figures("services", row -> row.trial().participants())
                                .figures("rounds", Row::rounds)
                                .figures("messages", Row::messages)
                                .figures("lock ms", Row::lockWindowMs)
                                .figures("blocked", Row::blocked)
                                .figures("mean wait ms", 1, Row::meanWaitMs)
                                .words("outcome", LockWindowText::outcome));
    }

    private static String story(Row row) {
        Trial trial = row.trial();
        return "%s, killing the %s (%s)\n\n%s\n  Outcome: %s."
                .formatted(
                        loan(trial),
                        trial.crash() == Trial.Crash.COORDINATOR ? "coordinator" : "catalog",
                        trial.protocol(),
                        row.events().stream()
                                .flatMap(event -> PlainText.wrap("  ", 6, event).stream())
                                .collect(Collectors.joining("\n")),
                        outcome(row));
    }

    private static String loan(Trial trial) {
        return "Book " + trial.book() + " to member " + trial.member();
    }

    private static String outcome(Row row) {
        return row.partialCommit() ? "PARTIAL COMMIT" : row.committed() == 0 ? "aborted" : "committed";
    }
}

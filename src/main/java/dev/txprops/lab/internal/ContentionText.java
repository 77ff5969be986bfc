package dev.txprops.lab.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.TextTable;
import dev.txprops.lab.internal.Contention.Row;
import dev.txprops.lab.internal.Contention.Setup;
import dev.txprops.lab.internal.Contention.Tables;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The contention lab's results, for people. */
public final class ContentionText {
    private static final String LEGEND = """
            ticks           the length of the run; the store serves one command a tick
            conflicts       attempts that started again because another client wrote the counter first
            overruns        borrows that raised a counter already at its limit
            blocked         ticks that clients spent ready but not served, summed over the clients
            by a block      the part of that spent behind a MULTI..EXEC block, their own included
            metadata bytes  memory for watches or locks; total bytes adds the counters""";
    private static final String LEGEND_OF_SERIES = """
            retries a job   conflicts divided by jobs
            share %         "by a block" as a share of "blocked"
            most behind     the most waiting that one block can cause the other clients""";

    private ContentionText() {}

    public static String of(Tables tables) {
        return String.join(
                "\n\n",
                "WATCH as the clients grow",
                new TextTable<>(tables.byClients())
                        .figures("clients", row -> row.settings().clients())
                        .figures("ticks", Row::ticks)
                        .figures("conflicts", Row::conflicts)
                        .figures("retries a job", 4, Row::retriesPerJob)
                        .figures("overruns", Row::overruns)
                        .figures("metadata bytes", Row::metadataBytes)
                        .toString(),
                bySchemes(tables.byScheme()),
                "WATCH as the MULTI..EXEC block grows",
                new TextTable<>(tables.byBlock())
                        .figures("block", row -> row.settings().block())
                        .figures("ticks", Row::ticks)
                        .figures("blocked", Row::blocked)
                        .figures("by a block", Row::blockedByBlock)
                        .figures("share %", 2, Row::blockShare)
                        .figures("most behind one block", Row::blockBound)
                        .toString(),
                LEGEND + "\n" + LEGEND_OF_SERIES,
                PlainText.paragraph(
                        "",
                        String.join(
                                " ",
                                ofClients(tables.byClients()),
                                ofSchemes(tables.byScheme()),
                                ofBlocks(tables.byBlock()))));
    }

    /** Runs that differ only in their scheme. */
    public static String of(List<Row> rows) {
        return String.join("\n\n", bySchemes(rows), LEGEND, PlainText.paragraph("", ofSchemes(rows)));
    }

    private static String ofClients(List<Row> rows) {
        Row few = rows.get(0);
        Row many = rows.get(rows.size() - 1);
        return String.format(
                Locale.ROOT,
                "Under WATCH a job is retried %.1f times with %s clients, and %.1f times with %s.",
                few.retriesPerJob(),
                few.settings().clients(),
                many.retriesPerJob(),
                many.settings().clients());
    }

    private static String ofSchemes(List<Row> rows) {
        Row first = rows.get(0);
        return rows.stream()
                .map(row -> row.settings().scheme() + " takes " + length(row, first) + " and " + overruns(row))
                .collect(Collectors.joining(
                        "; ", "With " + PlainText.count(first.settings().clients(), "client") + ", ", "."));
    }

    private static String length(Row row, Row first) {
        return row.equals(first)
                ? PlainText.count(row.ticks(), "tick")
                : String.format(Locale.ROOT, "%.1f times as long", (double) row.ticks() / first.ticks());
    }

    private static String overruns(Row row) {
        return row.overruns() == 0 ? "has no overrun" : "has " + PlainText.count(row.overruns(), "overrun");
    }

    private static String ofBlocks(List<Row> rows) {
        Row longest = rows.get(rows.size() - 1);
        return String.format(
                Locale.ROOT,
                "Blocks of %s ticks cause %.0f%% of all waiting.",
                longest.settings().block(),
                longest.blockShare());
    }

    private static String bySchemes(List<Row> rows) {
        Setup settings = rows.get(0).settings();
        return "%s of %s, %s, limit %s, think %s, block %s, seed %s\n\n%s"
                .formatted(
                        PlainText.count(settings.clients(), "client"),
                        PlainText.count(settings.jobs(), "job"),
                        PlainText.count(settings.branches(), "branch"),
                        settings.limit(),
                        settings.think(),
                        settings.block(),
                        settings.seed(),
                        new TextTable<>(rows)
                                .words("scheme", row -> row.settings().scheme())
                                .figures("ticks", Row::ticks)
                                .figures("conflicts", Row::conflicts)
                                .figures("overruns", Row::overruns)
                                .figures("blocked", Row::blocked)
                                .figures("by a block", Row::blockedByBlock)
                                .figures("metadata bytes", Row::metadataBytes)
                                .figures("total bytes", Row::totalBytes));
    }
}

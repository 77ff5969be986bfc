package dev.txprops.lab.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.lab.internal.Contention.Row;
import dev.txprops.lab.internal.Contention.Setup;
import dev.txprops.lab.internal.Contention.Tables;
import java.util.List;

/** The contention lab's results, for people. */
public final class ContentionText {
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
                of(tables.byScheme()),
                "WATCH as the MULTI..EXEC block grows",
                new TextTable<>(tables.byBlock())
                        .figures("block", row -> row.settings().block())
                        .figures("ticks", Row::ticks)
                        .figures("blocked", Row::blocked)
                        .figures("by a block", Row::blockedByBlock)
                        .figures("share %", 2, Row::blockShare)
                        .figures("most behind one block", Row::blockBound)
                        .toString());
    }

    /** Runs that differ only in their scheme. */
    public static String of(List<Row> rows) {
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

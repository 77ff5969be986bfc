package dev.txprops.cli;

import dev.txprops.lab.internal.isolation.Anomaly;
import dev.txprops.lab.internal.isolation.Isolation;
import dev.txprops.lab.internal.isolation.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "isolation",
        description = "Search for the anomalies that each isolation level allows, on a real PostgreSQL.",
        footer = "%nExample:%n  txprops lab isolation --anomaly G2-item --level repeatable-read")
final class LabIsolationCommand implements Callable<Integer> {
    @Option(
            names = "--anomaly",
            paramLabel = "CODE",
            description = "One row of the table, such as P4, with the shortest story at each level that allows it.")
    @Nullable
    String anomaly;

    @Option(
            names = "--level",
            paramLabel = "LEVEL",
            description = "One column: no-transaction, read-committed, repeatable-read or serializable.")
    @Nullable
    String level;

    @Mixin
    final Output output = new Output();

    @Option(
            names = "--postgres",
            paramLabel = "URL",
            description = "The JDBC URL of a running PostgreSQL. Default: start the installed one.")
    void usePostgres(String url) {
        System.setProperty("txprops.postgres", url);
    }

    @Override
    public Integer call() {
        List<Isolation.Row> rows = Isolation.search(
                anomaly == null ? Anomaly.ALL : List.of(Isolation.anomaly(anomaly)),
                level == null ? List.of(Level.values()) : List.of(Isolation.level(level)),
                anomaly != null);
        output.text(Isolation.text(rows));
        if (anomaly == null) {
            output.text("For the story behind a cell: ./txprops lab isolation --anomaly P4 --level read-committed");
        }
        output.json(Map.of("rows", rows));
        return Main.AS_EXPECTED;
    }
}

package dev.txprops.cli;

import dev.txprops.lab.internal.Contention;
import dev.txprops.lab.internal.Contention.Row;
import dev.txprops.lab.internal.Contention.Scheme;
import dev.txprops.lab.internal.Contention.Setup;
import dev.txprops.lab.internal.ContentionText;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "contention",
        description = {
            "Count what WATCH/MULTI costs, on a model store that serves one command a tick.",
            "With no option it prints the three standard tables. It refuses a run of more than 1,000,000 jobs"
                    + " or 20,000,000 ticks."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = "%nExample:%n  txprops lab contention --scheme watch --clients 320")
final class LabContentionCommand implements Callable<Integer> {
    static final class Options {
        @Option(names = "--scheme", paramLabel = "NAME", description = "atomic, watch or lock (default: all three).")
        @Nullable
        Scheme scheme;

        @Option(names = "--clients", paramLabel = "N", description = "Clients, up to 10,000 (default: 16).")
        int clients = Setup.DEFAULT.clients();

        @Option(names = "--branches", paramLabel = "N", description = "Counters that they share (default: 6).")
        int branches = Setup.DEFAULT.branches();

        @Option(
                names = "--limit",
                paramLabel = "N",
                description = "The limit of a counter, which starts at 10 (default: 20).")
        int limit = Setup.DEFAULT.limit();

        @Option(names = "--jobs", paramLabel = "N", description = "Borrows and returns for each client (default: 30).")
        int jobs = Setup.DEFAULT.jobs();

        @Option(names = "--think", paramLabel = "TICKS", description = "From a read to its write (default: 3).")
        int think = Setup.DEFAULT.think();

        @Option(
                names = "--block",
                paramLabel = "TICKS",
                description = "The length of a MULTI..EXEC block (default: 4).")
        int block = Setup.DEFAULT.block();

        @Option(
                names = "--seed",
                paramLabel = "N",
                description = "Draws the jobs; 0 to 4294967295 (default: 20260731).")
        long seed = Setup.DEFAULT.seed();

        Stream<Setup> settings() {
            return (scheme == null ? Stream.of(Scheme.values()) : Stream.of(scheme))
                    .map(each -> new Setup(each, clients, branches, limit, jobs, think, block, seed));
        }
    }

    @ArgGroup(validate = false)
    @Nullable
    Options options;

    @Mixin
    final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        if (options == null) {
            Contention.Tables tables = Contention.standardTables();
            output.text(ContentionText.of(tables));
            output.json(Map.of("rows", tables.rows()));
        } else {
            List<Row> rows = options.settings().map(Contention::run).toList();
            output.text(ContentionText.of(rows));
            output.json(Map.of("rows", rows));
        }
        return Main.AS_EXPECTED;
    }
}

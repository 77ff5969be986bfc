package dev.txprops.cli;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.check.internal.Token;
import dev.txprops.check.internal.Verdict;
import dev.txprops.registry.internal.Registry;
import dev.txprops.report.internal.Reports;
import dev.txprops.search.internal.Progress;
import java.io.File;
import java.nio.file.Files;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command finds its scenarios and counterexamples. */
final class Scenarios {
    @Option(
            names = "--classpath",
            paramLabel = "PATH",
            description = "Folders and jars that hold your own scenarios, as for java -cp.")
    @Nullable
    String classPath;

    private @Nullable Registry registry;

    @Option(
            names = "--postgres",
            paramLabel = "URL",
            description = "The JDBC URL of a running PostgreSQL. Default: start the installed one.")
    void usePostgres(String url) {
        System.setProperty("txprops.postgres", url);
    }

    @Option(
            names = "--redis",
            paramLabel = "URL",
            description = "A running, empty Redis, as redis://HOST:PORT. Default: start the installed one.")
    void useRedis(String url) {
        System.setProperty("txprops.redis", url);
    }

    @Option(
            names = "--redis-erase",
            paramLabel = "every-key",
            description = "Use that Redis although it has keys, and erase every key in each database that is used.")
    void eraseRedis(String consent) {
        System.setProperty("txprops.redisErase", consent);
    }

    Registry registry() {
        if (registry == null) {
            registry = Registry.load(classPath);
        }
        return registry;
    }

    /** Nobody mistypes the name in a saved file, so a missing scenario is most likely the user's own. */
    Definition of(Counterexample saved) {
        Registry known = registry();
        try {
            return known.named(saved.scenario());
        } catch (IllegalArgumentException missing) {
            throw new IllegalArgumentException(
                    missing.getMessage() + ". For a scenario of your own, give its --classpath", missing);
        }
    }

    /** A file, a case pasted from a log, or a scenario's name: its latest file, else the gallery's, else a fresh search. */
    Counterexample counterexample(String fileOrName) {
        if (fileOrName.startsWith(Token.PREFIX)
                || fileOrName.toLowerCase(Locale.ROOT).endsWith(".json")
                || (!registry().has(fileOrName) && new File(fileOrName).exists())) {
            return Token.read(fileOrName);
        }
        Definition scenario = registry().named(fileOrName);
        return Stream.of(Reports.defaultFolder(), Reports.GALLERY)
                .map(folder -> CounterexampleFile.in(folder, scenario.name()))
                .filter(Files::exists)
                .findFirst()
                .map(CounterexampleFile::read)
                .orElseGet(() -> search(scenario));
    }

    private static Counterexample search(Definition scenario) {
        Finding finding = scenario.expected() == Verdict.HOLDS
                ? null
                : Checker.check(scenario, Settings.defaults().withSeed(0), Progress.SILENT)
                        .finding();
        if (finding == null) {
            throw new IllegalArgumentException(
                    scenario.name() + " has no saved counterexample; \"check\" searches for one");
        }
        return finding.saved();
    }
}

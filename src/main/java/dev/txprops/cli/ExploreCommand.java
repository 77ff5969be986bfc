package dev.txprops.cli;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Verdict;
import dev.txprops.report.internal.Explorer;
import dev.txprops.report.internal.Reports;
import dev.txprops.sim.internal.Simulator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.concurrent.Callable;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explore",
        description = "Step through a counterexample or a correct scenario, and try other actors and faults.",
        footer = {
            "%nCommands, typed or piped:%n" + Explorer.COMMANDS,
            "%nExamples:%n  txprops explore watch/check-then-act%n  printf 'go 1\\n1\\nrun\\n' | txprops explore watch/check-then-act"
        })
final class ExploreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE|NAME", description = "A counterexample file, or the name of a scenario.")
    String source = "";

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    @SuppressWarnings("SystemConsoleNull")
    public Integer call() throws IOException {
        try (Simulator simulator = new Simulator()) {
            Explorer explorer =
                    new Explorer(simulator, open(simulator), spec.commandLine().getOut());
            if (System.console() == null) {
                explorer.converse(
                        new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset()))::readLine, true);
            } else {
                try (org.jline.terminal.Terminal terminal =
                        TerminalBuilder.builder().dumb(true).build()) {
                    LineReader reader = LineReaderBuilder.builder()
                            .terminal(terminal)
                            // A file name may hold a backslash or a "!".
                            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                            .build();
                    explorer.converse(() -> ask(reader), false);
                }
            }
        }
        return Main.AS_EXPECTED;
    }

    private Finding open(Simulator simulator) {
        if (scenarios.registry().has(source)) {
            Definition scenario = scenarios.registry().named(source);
            if (scenario.expected() == Verdict.HOLDS
                    && !Files.exists(CounterexampleFile.in(Reports.defaultFolder(), scenario.name()))) {
                return Explorer.plainRun(simulator, scenario);
            }
        }
        Counterexample saved = scenarios.counterexample(source);
        return scenarios.of(saved).replay(simulator, saved);
    }

    private static @Nullable String ask(LineReader reader) {
        try {
            return reader.readLine(Explorer.PROMPT);
        } catch (EndOfFileException | UserInterruptException quit) {
            return null;
        }
    }
}

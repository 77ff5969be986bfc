package dev.txprops.cli;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Finding;
import dev.txprops.report.internal.Explorer;
import dev.txprops.sim.internal.Simulator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "explore",
        description = "Step through a counterexample, and try other actors and faults.",
        footer = {
            "%nCommands, typed or piped:%n" + Explorer.COMMANDS,
            "%nExamples:%n  txprops explore watch/check-then-act%n  printf 'go 1\\n1\\nrun\\n' | txprops explore watch/check-then-act"
        })
final class ExploreCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE|NAME", description = "A counterexample file, or the name of a broken scenario.")
    String source = "";

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Spec
    @SuppressWarnings("NullAway.Init")
    CommandSpec spec;

    @Override
    @SuppressWarnings("SystemConsoleNull")
    public Integer call() throws IOException {
        Counterexample saved = scenarios.counterexample(source);
        try (Simulator simulator = new Simulator()) {
            Finding finding = scenarios.of(saved).replay(simulator, saved);
            new Explorer(simulator, finding, spec.commandLine().getOut())
                    .converse(
                            new BufferedReader(new InputStreamReader(System.in, Charset.defaultCharset())),
                            System.console() == null);
        }
        return Main.AS_EXPECTED;
    }
}

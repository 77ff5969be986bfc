package dev.txprops.cli;

import dev.txprops.jqwik.internal.Definition;
import dev.txprops.report.internal.Counterexample;
import dev.txprops.report.internal.Finding;
import dev.txprops.report.internal.Story;
import dev.txprops.sim.internal.Simulator;
import java.io.File;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description = "Run a saved counterexample again. Exits 0 if its violation happens again, and 1 if not.",
        footer =
                "%nExamples:%n  txprops replay watch/no-rewatch%n  txprops replay reports/latest/saga-late-action.json")
final class ReplayCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE|NAME", description = "A counterexample file, or the name of a broken scenario.")
    String source = "";

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() {
        Counterexample saved = scenarios.counterexample(source);
        Definition<?> scenario = scenarios.registry().named(saved.scenario());
        long start = System.nanoTime();
        try (Simulator simulator = new Simulator()) {
            Finding finding = scenario.replay(simulator, saved);
            output.text(Story.of(finding));
            output.json(ResultJson.ofReplay(
                    scenario,
                    finding,
                    TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
                    new File(source).isFile() ? source : null));
            return finding.recurs() ? Main.AS_EXPECTED : Main.UNEXPECTED;
        }
    }
}

package dev.txprops.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Fidelity;
import dev.txprops.check.internal.Finding;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.PlainText;
import dev.txprops.lab.internal.redis.RedisReplay;
import dev.txprops.report.internal.Story;
import dev.txprops.sim.internal.Simulator;
import java.io.File;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "replay",
        description =
                "Run a saved counterexample again. Exits 0 if its violation happens again, 1 if not, and 3 if its actors are gone.",
        footer =
                "%nExamples:%n  txprops replay watch/no-rewatch%n  txprops replay reports/latest/saga-late-action.json")
final class ReplayCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE|NAME", description = "A counterexample file, or the name of a broken scenario.")
    String source = "";

    @Option(
            names = "--on",
            paramLabel = "redis://HOST:PORT",
            description = "Play a WATCH counterexample on this server, under a fresh key prefix that is then removed.")
    @Nullable
    String server;

    @Option(
            names = "--full",
            description = "Give every step a line of its own. By default, transactions and repeats are folded.")
    boolean full;

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() {
        Counterexample saved = scenarios.counterexample(source);
        Definition scenario = scenarios.of(saved);
        long start = System.nanoTime();
        RedisReplay real = server == null ? null : RedisReplay.play(scenario, saved, server);
        Finding finding = real == null ? simulate(scenario, saved) : real.finding();
        ObjectNode result = Json.MAPPER.valueToTree(ResultJson.ofReplay(
                scenario,
                finding,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start),
                new File(source).isFile() ? source : null));
        output.text((full ? Story.full(finding) : Story.of(finding)) + (real == null ? "" : "\n\n" + real.text()));
        Fidelity fidelity = Fidelity.of(finding);
        fidelity.remarks().forEach(remark -> output.text("\n" + PlainText.paragraph("Note: ", remark)));
        output.json(real == null ? result : result.putPOJO("redis", real));
        return finding.recurs() ? Main.AS_EXPECTED : fidelity.doubt() != null ? Main.INCONCLUSIVE : Main.UNEXPECTED;
    }

    private static Finding simulate(Definition scenario, Counterexample saved) {
        try (Simulator simulator = new Simulator()) {
            return scenario.replay(simulator, saved);
        }
    }
}

package dev.txprops.cli;

import dev.txprops.check.internal.Definition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List the scenarios.", footer = "%nExample:%n  txprops list --json")
final class ListCommand implements Callable<Integer> {
    record Entry(
            String name,
            String summary,
            String expected,
            @Nullable String needs) {
        static Entry of(Definition scenario) {
            return new Entry(
                    scenario.name(),
                    scenario.summary(),
                    scenario.expected().toString(),
                    Objects.toString(scenario.needs(), null));
        }
    }

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() {
        List<Definition> all = scenarios.registry().all();
        List<Entry> entries = all.stream().map(Entry::of).toList();
        Table table = new Table(entries.stream().map(Entry::name).toList());
        all.forEach(scenario -> output.text(table.row("", scenario.name(), describe(scenario))));
        output.json(Map.of("scenarios", entries));
        return Main.AS_EXPECTED;
    }

    private static String describe(Definition scenario) {
        return (scenario.breaks() == null ? "correct  " : "broken   ")
                + scenario.summary()
                + (scenario.needs() == null ? "" : " (needs " + scenario.needs() + ")");
    }
}

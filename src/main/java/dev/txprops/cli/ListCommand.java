package dev.txprops.cli;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "List the scenarios.", footer = "%nExample:%n  txprops list --json")
final class ListCommand implements Callable<Integer> {
    record Entry(String name, String summary, String expected) {}

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() {
        List<Entry> entries = scenarios.registry().select(List.of()).stream()
                .map(scenario -> new Entry(
                        scenario.name(), scenario.summary(), scenario.expected().toString()))
                .toList();
        Table table = new Table(entries.stream().map(Entry::name).toList(), 9);
        entries.forEach(entry -> output.text(table.row("", entry.name, entry.expected, entry.summary)));
        output.json(Map.of("scenarios", entries));
        return Main.AS_EXPECTED;
    }
}

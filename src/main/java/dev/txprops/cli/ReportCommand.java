package dev.txprops.cli;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Verdict;
import dev.txprops.gallery.internal.Gallery;
import dev.txprops.gallery.internal.GalleryFolder;
import dev.txprops.io.internal.PlainText;
import dev.txprops.report.internal.Reports;
import dev.txprops.sim.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "report",
        description = "Check every scenario with a fixed seed, and write the gallery: pages, an index and a README.",
        footer = "%nExample:%n  txprops report --out target/gallery")
final class ReportCommand implements Callable<Integer> {
    @Option(names = "--out", paramLabel = "DIR", description = "Where to write it. Default: reports.")
    Path out = Reports.GALLERY;

    @Mixin
    Scenarios scenarios = new Scenarios();

    @Mixin
    Output output = new Output();

    @Override
    public Integer call() {
        List<Definition> all = scenarios.registry().all();
        GalleryFolder folder = new GalleryFolder(out);
        folder.requireWritable();
        Table table = new Table(all.stream().map(Definition::name).toList());
        List<Checked> results = Gallery.search(all, checked -> output.text(CheckReport.row(table, checked)));
        Set<Server> missing = Gallery.missingServers(results);
        List<Checked> wrong = results.stream()
                .filter(checked -> !checked.isAsExpected()
                        && !missing.contains(checked.scenario().needs()))
                .toList();
        if (wrong.isEmpty()) {
            missing.forEach(server -> output.text("\n" + without(server, results, folder)));
            folder.write(Gallery.of(results, folder));
            output.text("\nOpen " + PlainText.line(out.resolve("index.html").toString()));
        } else {
            output.text(
                    "\nNothing was written, as a verdict is not the expected one. To see why:\n  " + Reports.command()
                            + " check " + Reports.quoted(wrong.get(0).scenario().name()) + " --seed " + Gallery.SEED);
        }
        output.json(new CheckReport.Document(
                Gallery.SEED,
                results.stream()
                        .map(checked -> ResultJson.of(
                                checked,
                                wrong.isEmpty()
                                        ? out.resolve(CounterexampleFile.stem(
                                                        checked.scenario().name()) + ".json")
                                        : null))
                        .toList()));
        return wrong.isEmpty()
                ? Main.AS_EXPECTED
                : wrong.stream().allMatch(checked -> checked.verdict() == Verdict.INCONCLUSIVE)
                        ? Main.INCONCLUSIVE
                        : Main.UNEXPECTED;
    }

    private static String without(Server server, List<Checked> results, GalleryFolder folder) {
        List<Checked> needy = results.stream()
                .filter(checked -> checked.scenario().needs() == server)
                .toList();
        long kept = needy.stream().map(Checked::scenario).filter(folder::has).count();
        return PlainText.paragraph(
                "",
                "There is no %s server, so of its %s the gallery keeps %d unchanged and leaves out %d.\n%s"
                        .formatted(
                                server,
                                PlainText.count(needy.size(), "scenario"),
                                kept,
                                needy.size() - kept,
                                needy.get(0).doubt()));
    }
}

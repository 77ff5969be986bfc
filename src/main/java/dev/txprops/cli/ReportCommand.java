package dev.txprops.cli;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Verdict;
import dev.txprops.gallery.internal.Gallery;
import dev.txprops.gallery.internal.GalleryFolder;
import dev.txprops.io.internal.PlainText;
import dev.txprops.report.internal.Reports;
import java.nio.file.Path;
import java.util.List;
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
        List<Definition> all = scenarios.registry().select(List.of());
        GalleryFolder folder = new GalleryFolder(out);
        folder.requireWritable();
        Table table = new Table(all.stream().map(Definition::name).toList(), 9);
        List<Checked> results = Gallery.search(
                all,
                checked -> output.text(table.row(
                        checked.isAsExpected() ? "ok   " : "FAIL ",
                        checked.scenario().name(),
                        checked.verdict().toString(),
                        checked.gist())));
        List<Checked> wrong =
                results.stream().filter(checked -> !checked.isAsExpected()).toList();
        if (wrong.isEmpty()) {
            folder.write(Gallery.of(results));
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
}

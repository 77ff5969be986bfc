package dev.txprops.cli;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Token;
import dev.txprops.check.internal.Verdict;
import dev.txprops.io.internal.PlainText;
import dev.txprops.report.internal.Build;
import dev.txprops.report.internal.Reports;
import dev.txprops.report.internal.Story;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Prints the verdicts of {@code check} as they come, saves the counterexamples, and sums up. */
final class CheckReport {
    record Document(long seed, List<ResultJson> results) {}

    private final Output output;
    private final Terminal terminal;
    private final Table table;
    private final boolean alone;
    private final Path folder;
    private final @Nullable String classPath;
    private final Document document;
    private final List<Checked> all = new ArrayList<>();

    CheckReport(
            Output output,
            Terminal terminal,
            List<Definition> scenarios,
            long seed,
            Path folder,
            @Nullable String classPath) {
        this.output = output;
        this.terminal = terminal;
        this.table = new Table(scenarios.stream().map(Definition::name).toList(), 9);
        this.alone = scenarios.size() == 1;
        this.folder = folder;
        this.classPath = classPath;
        this.document = new Document(seed, new ArrayList<>());
        output.text("seed " + seed + "\n");
    }

    void add(Checked checked) {
        Finding finding = checked.finding();
        Path file = finding == null ? null : Reports.save(folder, finding);
        all.add(checked);
        document.results.add(ResultJson.of(checked, file));

        String mark = checked.isAsExpected() ? "ok   " : checked.verdict() == Verdict.INCONCLUSIVE ? "?    " : "FAIL ";
        String row =
                table.row(mark, checked.scenario().name(), checked.verdict().toString(), checked.gist());
        terminal.clear();
        output.text(Terminal.coloured(mark, checked.isAsExpected()) + row.substring(mark.length()));
        checked.notes().forEach(note -> output.text(PlainText.paragraph("       ", note)));
        if (finding != null && file != null && (alone || !checked.isAsExpected())) {
            output.text(
                    "\n" + Story.of(finding) + "\n\n" + Reports.saved(file) + "\nReplay: " + replay(file.toString()));
            if (!checked.isAsExpected()) {
                // CI may keep nothing but the log.
                boolean inSuite = Build.isCheckout() && classPath == null;
                output.text((inSuite
                                ? "Debug:  " + Build.MAVEN.debug("OneCase", "holds", Token.of(finding.saved()))
                                : "Debug:  " + replay(Token.of(finding.saved())))
                        + "\n");
            }
        }
    }

    /** Returns the exit code. */
    int finish() {
        long inconclusive = all.stream()
                .filter(checked -> checked.verdict() == Verdict.INCONCLUSIVE)
                .count();
        long asExpected = all.stream().filter(Checked::isAsExpected).count();
        long unexpected = all.size() - asExpected - inconclusive;
        terminal.clear();
        if (!alone || terminal.cancelled()) {
            output.text("\n" + (terminal.cancelled() ? "Interrupted. " : "") + PlainText.count(all.size(), "scenario")
                    + ", "
                    + PlainText.count(all.stream().mapToLong(Checked::runs).sum(), "run") + ": " + asExpected
                    + " as expected"
                    + (unexpected > 0 ? ", " + unexpected + " not" : "")
                    + (inconclusive > 0 ? ", " + inconclusive + " inconclusive." : "."));
            all.stream()
                    .filter(checked -> checked.finding() != null)
                    .findFirst()
                    .ifPresent(first -> output.text("The counterexamples and their pages are in "
                            + PlainText.line(folder.toString()) + ". To read one:\n  "
                            + replay(folder.resolve(CounterexampleFile.stem(
                                                    first.scenario().name()) + ".json")
                                    .toString())));
        }
        output.json(document);
        return unexpected > 0 ? Main.UNEXPECTED : inconclusive > 0 ? Main.INCONCLUSIVE : Main.AS_EXPECTED;
    }

    private String replay(String what) {
        return Reports.command() + " replay " + Reports.quoted(what)
                + (classPath == null ? "" : " --classpath " + Reports.quoted(classPath));
    }
}

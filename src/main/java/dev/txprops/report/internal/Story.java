package dev.txprops.report.internal;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Finding;
import dev.txprops.io.internal.PlainText;
import dev.txprops.search.internal.Size;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.List;

/** A run as text: what broke, the workload, the steps, and how small it is. */
public final class Story {
    private Story() {}

    /** All that comes before the steps. */
    static String opening(Finding finding) {
        List<String> parts = new ArrayList<>();
        parts.add(headline(finding));
        if (finding.departure() > 0) {
            parts.add(departure(finding));
        }
        String workload = finding.workload().value().toString();
        if (!workload.isEmpty()) {
            parts.add(PlainText.paragraph("Workload: ", workload));
        }
        return String.join("\n\n", parts);
    }

    public static String of(Finding finding) {
        List<String> parts = new ArrayList<>(List.of(opening(finding)));
        Violation violation = finding.trace().violation();
        parts.add(
                String.join("\n", Lanes.draw(finding.trace().steps(), violation == null ? 0 : violation.loopLength())));
        parts.add(PlainText.paragraph("", size(finding)));
        finding.trace().remarks().forEach(remark -> parts.add(PlainText.paragraph("Note: ", remark)));
        if (finding.recurs() && !finding.lesson().isEmpty()) {
            parts.add(PlainText.paragraph("Lesson: ", finding.lesson()) + "\n"
                    + PlainText.paragraph("Fix:    ", finding.fix()));
        }
        return String.join("\n\n", parts);
    }

    /** 4 steps, 0 faults, 2 switches. */
    public static String counts(Size size) {
        return String.join(
                ", ",
                PlainText.count(size.steps(), "step"),
                PlainText.count(size.faults(), "fault"),
                PlainText.count(size.switches(), "switch"));
    }

    /** How far it shrank, and whether anything shorter could exist. */
    public static String size(Finding finding) {
        String counts = counts(finding.size());
        if (!finding.recurs() || finding.departure() > 0 || finding.saved().originalSteps() == 0) {
            return counts + ".";
        }
        int original = finding.saved().originalSteps();
        return counts
                + (original > finding.size().steps()
                        ? "; shrunk from " + PlainText.count(original, "step")
                        : ", as first found")
                + ". " + (finding.provedShortest() ? "Proved shortest for this workload." : "Smallest found.");
    }

    static String headline(Finding finding) {
        Counterexample saved = finding.saved();
        Violation violation = finding.trace().violation();
        if (violation == null) {
            return PlainText.paragraph("", saved.scenario() + ": \"" + saved.invariant() + "\" holds in this run");
        }
        String instead = finding.recurs() ? "" : ", and no longer \"" + saved.invariant() + "\"";
        List<String> lines = new ArrayList<>(
                PlainText.wrap("", 2, saved.scenario() + " breaks \"" + violation.invariant() + "\"" + instead));
        violation.details().forEach(detail -> lines.add(PlainText.paragraph("  ", detail)));
        return String.join("\n", lines);
    }

    private static String departure(Finding finding) {
        int at = finding.departure() - 1;
        List<Counterexample.SavedChoice> saved = finding.saved().choices();
        List<Step> steps = finding.trace().steps();
        String was = at >= saved.size()
                ? "the run ends"
                : saved.get(at).step().isEmpty()
                        ? saved.get(at).choice().toString()
                        : saved.get(at).step();
        return String.join(
                "\n",
                "The run departs from the file at step " + (at + 1) + ", and carries on from there.",
                PlainText.paragraph("  was: ", was),
                PlainText.paragraph("  now: ", at < steps.size() ? steps.get(at).summary() : "the run ends"));
    }
}

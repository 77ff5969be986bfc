package dev.txprops.check.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.search.internal.Size;
import dev.txprops.search.internal.Tally;
import dev.txprops.search.internal.exhaustive.Exhaustive;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of checking one scenario.
 *
 * @param tally of the generated runs
 * @param doubt why there is no verdict; null if there is one
 */
public record Checked(
        Definition scenario,
        Tally tally,
        List<Exhaustive.Coverage> coverage,
        @Nullable Finding finding,
        @Nullable String doubt,
        long millis) {
    public Verdict verdict() {
        return finding != null ? Verdict.FALSIFIED : doubt != null ? Verdict.INCONCLUSIVE : Verdict.HOLDS;
    }

    /** A broken scenario must fail through its own invariant, not through some exception. */
    public boolean isAsExpected() {
        return finding == null
                ? verdict() == scenario.expected()
                : finding.saved().invariant().equals(scenario.breaks());
    }

    public long runs() {
        return tally.runs()
                + coverage.stream().mapToLong(Exhaustive.Coverage::runs).sum();
    }

    public boolean searchedToTheEnd() {
        return !coverage.isEmpty() && coverage.stream().allMatch(Exhaustive.Coverage::isComplete);
    }

    /** What follows the verdict on its line. */
    public String gist() {
        if (finding != null) {
            Size size = finding.size();
            return finding.saved().invariant() + ": " + PlainText.count(size.steps(), "step")
                    + (size.faults() > 0 ? ", " + PlainText.count(size.faults(), "fault") : "")
                    + (finding.provedShortest() ? ", proved shortest" : "");
        }
        if (doubt != null) {
            return "after " + PlainText.count(runs(), "run");
        }
        long faults =
                tally.faults().values().stream().mapToLong(Long::longValue).sum();
        return "in " + PlainText.count(tally.runs(), "generated run") + " with " + PlainText.count(faults, "fault")
                + (isAsExpected() ? "" : ", but it should break \"" + scenario.breaks() + "\"");
    }

    /** What a reader must know beside the verdict, a paragraph each. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        coverage.forEach(covered -> notes.add(describe(covered)));
        if (doubt != null) {
            notes.add(doubt);
        }
        if (finding == null) {
            notes.addAll(tally.remarks());
        }
        return notes;
    }

    private static String describe(Exhaustive.Coverage covered) {
        String end = covered.failure() != null
                ? "found a failure"
                : !covered.finished()
                        ? "NOT finished"
                        : covered.cutRuns() > 0
                                ? "finished, but the bound on steps cut " + PlainText.count(covered.cutRuns(), "run")
                                : "searched to the end";
        String workload = covered.workload().value().toString();
        return "exhaustive, up to %s and %s: %s in %s%s"
                .formatted(
                        PlainText.count(covered.bounds().maxFaults(), "fault"),
                        PlainText.count(covered.bounds().maxSteps(), "step"),
                        end,
                        PlainText.count(covered.runs(), "run"),
                        workload.isEmpty() ? "" : " of\n  " + workload);
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>(
                PlainText.wrap("", 2, scenario.name() + ": " + verdict() + (finding == null ? " " : ", ") + gist()));
        notes().forEach(note -> lines.add(PlainText.paragraph("  ", note)));
        return String.join("\n", lines);
    }
}

package dev.txprops.report.internal;

import dev.txprops.check.internal.Finding;
import dev.txprops.sim.internal.Simulator;
import java.util.List;

/**
 * The step or pair of steps where a run goes wrong.
 *
 * @param marks none if nothing went wrong, or no step was taken
 * @param reason why these, as a sentence
 */
record Crux(List<Mark> marks, String reason) {
    static final Crux NONE = new Crux(List.of(), "");

    /** A step, or an uninterrupted transaction, and the code that took it; that is empty for a crash. */
    record Mark(int from, int to, String method, String line) {
        String steps() {
            return from == to ? "step " + from : "steps " + from + "-" + to;
        }
    }

    static Crux of(Finding finding, Narrator narrator) {
        if (finding.trace().violation() == null || narrator.last() == 0) {
            return NONE;
        }
        try (Simulator simulator = new Simulator()) {
            return new Inquiry(simulator, finding, narrator).crux();
        }
    }

    boolean covers(int number) {
        return marks.stream().anyMatch(mark -> mark.from <= number && number <= mark.to);
    }
}

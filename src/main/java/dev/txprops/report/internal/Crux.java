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

    /**
     * A step, or an uninterrupted transaction, and the code that took it; that is empty for a crash.
     *
     * @param after whether the step has no line of its own, as a reply has none, so that this is its actor's last
     */
    record Mark(int from, int to, boolean after, String method, String line, String caller) {
        String steps() {
            return Passage.steps(from, to);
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

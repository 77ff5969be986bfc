package dev.txprops.report.internal;

import dev.txprops.sim.internal.model.Step;
import java.util.List;

/**
 * One line of a story: the steps {@code from} to {@code to}, both included.
 *
 * @param step the first of them
 */
record Passage(int from, int to, Step step, Form form, String text, List<String> notes) {
    enum Form {
        /** One step, in its own words. */
        STEP,
        /** Work on a database, told by what it came to. */
        EFFECT,
        /** More turns of the lines before it. */
        REPEAT
    }

    /** Empty for what is no one actor's doing. */
    String lane() {
        return form == Form.REPEAT ? "" : step.lane();
    }

    /** 4, or 4-7. */
    String numbers() {
        return from == to ? String.valueOf(from) : from + "-" + to;
    }

    /** "step 4", or "steps 4-7". */
    static String steps(int from, int to) {
        return from == to ? "step " + from : "steps " + from + "-" + to;
    }

    boolean covers(int number) {
        return from <= number && number <= to;
    }
}

package dev.txprops.report.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Numbered steps with a column for each actor. A step starts in its own column and may run on under those to its right. */
final class Lanes {
    /** The last column keeps the rest of the line. */
    private static final int ROOM_FOR_COLUMNS = 46;

    private static final int WIDEST_COLUMN = 44;

    private final List<String> lanes;
    private final int margin;
    private final int width;
    private final List<String> lines = new ArrayList<>();

    private Lanes(List<Step> steps) {
        lanes = steps.stream()
                .map(Step::lane)
                .filter(lane -> !lane.isEmpty())
                .distinct()
                .toList();
        margin = Math.max(2, String.valueOf(steps.size()).length()) + 4;
        width = Math.max(1, Math.min(WIDEST_COLUMN, ROOM_FOR_COLUMNS / Math.max(1, lanes.size() - 1)));
    }

    /** The last {@code loopLength} steps are marked as repeating for ever. */
    public static List<String> draw(List<Step> steps, int loopLength) {
        if (steps.isEmpty()) {
            return List.of("  No step was taken: no statement, command or call came before this.");
        }
        Lanes lanes = new Lanes(steps);
        lanes.header();
        for (int i = 0; i < steps.size(); i++) {
            if (loopLength > 0 && i == steps.size() - loopLength) {
                lanes.lines.add(" ".repeat(lanes.margin) + "---- from here on, the same steps repeat for ever ----");
            }
            lanes.step(i + 1, steps.get(i));
        }
        return lanes.lines;
    }

    /** A step as its own lane would tell it, a fault's name first. */
    public static String describe(Step step) {
        String deed = switch (step.kind()) {
            case CALL -> "call " + step.target() + "." + step.text();
            case REPLY -> "reply to " + step.target() + ": " + step.text();
            case SEND -> "send to " + step.target() + ": " + step.text();
            case DELIVERY -> "from " + step.target() + ": " + step.text();
            case CRASH -> step.lane() + " " + step.text();
            default -> step.text();
        };
        Fault fault = step.choice().move().fault();
        return (fault == null ? "" : fault.toString().toUpperCase(Locale.ROOT) + ": ")
                + deed
                + (step.result().isEmpty() ? "" : " => " + step.result());
    }

    /** A name that would run into the next column pushes the rest down a line. */
    private void header() {
        StringBuilder line = new StringBuilder(" ".repeat(margin));
        for (int lane = 0; lane < lanes.size(); lane++) {
            if (lane > 0 && line.length() >= column(lane)) {
                lines.add(line.toString());
                line = new StringBuilder(guides("", lane));
            }
            String name = PlainText.line(lanes.get(lane));
            line.append(" ".repeat(column(lane) - line.length()))
                    .append(name, 0, Math.min(name.length(), PlainText.WIDTH - column(lane)));
        }
        lines.add(line.toString());
    }

    private void step(int number, Step step) {
        int lane = Math.max(0, lanes.indexOf(step.lane()));
        String label = (step.choice().isFault() ? "! " : "") + number;
        String text = step.lane().isEmpty() ? "... " + describe(step) : describe(step);
        write(guides(label, lane), lane, text);
        step.notes().forEach(note -> write(guides("", lane) + "  ", lane, "(" + note + ")"));
    }

    private void write(String head, int lane, String text) {
        List<String> wrapped = PlainText.wrap(head, column(lane) + 2, text);
        for (int i = 0; i < wrapped.size(); i++) {
            StringBuilder line = new StringBuilder(
                    i == 0
                            ? wrapped.get(i)
                            : guides("", lane)
                                    + wrapped.get(i)
                                            .substring(Math.min(
                                                    column(lane), wrapped.get(i).length())));
            for (int right = lane + 1; right < lanes.size(); right++) {
                if (line.length() < column(right) - 1) {
                    line.append(" ".repeat(column(right) - line.length())).append('|');
                }
            }
            lines.add(line.toString());
        }
    }

    /** The margin, and a bar for each lane to the left of {@code lane}. */
    private String guides(String label, int lane) {
        String bars = ("|" + " ".repeat(width - 1)).repeat(lane);
        return (" ".repeat(margin - 2 - label.length()) + label + "  " + bars).substring(0, column(lane));
    }

    private int column(int lane) {
        return margin + Math.min(ROOM_FOR_COLUMNS, lane * width);
    }
}

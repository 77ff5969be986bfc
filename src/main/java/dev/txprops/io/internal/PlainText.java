package dev.txprops.io.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Text for a terminal or a log. */
public final class PlainText {
    /** The widest line that we print. */
    public static final int WIDTH = 100;

    private PlainText() {}

    /** Spells out control and invisible characters, line ends included, so that they cannot act on a terminal. */
    public static String line(String text) {
        StringBuilder plain = new StringBuilder();
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL,
                        Character.SURROGATE,
                        Character.FORMAT,
                        Character.LINE_SEPARATOR,
                        Character.PARAGRAPH_SEPARATOR ->
                    plain.append(point == '\n' ? "\\n" : "\\u%04x".formatted(point));
                default -> plain.appendCodePoint(point);
            }
        });
        return plain.toString();
    }

    /** As {@link #line}, but line ends stay. */
    public static String text(String text) {
        return text.lines().map(PlainText::line).collect(Collectors.joining("\n"));
    }

    /** Breaks one {@link #line} at spaces to fit {@link #WIDTH}. The first part follows {@code head}, the rest an indent. */
    public static List<String> wrap(String head, int indent, String text) {
        return wrap(head, indent, text, WIDTH);
    }

    public static List<String> wrap(String head, int indent, String text, int width) {
        List<String> lines = new ArrayList<>();
        String whole = line(text);
        String prefix = head;
        int from = 0;
        while (prefix.length() + whole.length() - from > width) {
            int room = width - prefix.length();
            int space = whole.substring(from, from + room + 1).lastIndexOf(' ');
            boolean atSpace = space > room / 3;
            int end = from + (atSpace ? space : room);
            lines.add((prefix + whole.substring(from, end)).stripTrailing());
            from = atSpace ? end + 1 : end;
            prefix = " ".repeat(indent);
        }
        lines.add((prefix + whole.substring(from)).stripTrailing());
        return lines;
    }

    /** Wraps each line of {@code text}, as {@link #wrap} does. */
    public static String paragraph(String head, String text) {
        List<String> lines = new ArrayList<>();
        text.lines()
                .forEach(line ->
                        lines.addAll(wrap(lines.isEmpty() ? head : " ".repeat(head.length()), head.length(), line)));
        return String.join("\n", lines);
    }

    /** 1 step, 2 steps, 1,000 steps. */
    public static String count(long number, String noun) {
        return String.format(
                Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : noun.endsWith("ch") ? "es" : "s");
    }
}

package dev.txprops.cli;

import dev.txprops.io.internal.PlainText;
import java.util.List;

/** Lines up scenarios' names, each with text that may wrap. */
final class Table {
    private static final int WIDEST_NAME = 40;

    private final int nameWidth;

    Table(List<String> names) {
        this.nameWidth = Math.min(
                WIDEST_NAME, names.stream().mapToInt(String::length).max().orElse(1));
    }

    String row(String mark, String name, String text) {
        String head = ("%s%-" + nameWidth + "s  ").formatted(mark, name);
        return String.join("\n", PlainText.wrap("", mark.length() + nameWidth + 4, head + text));
    }
}

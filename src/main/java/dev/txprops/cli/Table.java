package dev.txprops.cli;

import dev.txprops.io.internal.PlainText;
import java.util.List;

/** Lines up a scenario's name, one word about it, and text that may wrap. */
final class Table {
    private static final int WIDEST_NAME = 40;

    private final int nameWidth;
    private final int wordWidth;

    Table(List<String> names, int wordWidth) {
        this.nameWidth = Math.min(
                WIDEST_NAME, names.stream().mapToInt(String::length).max().orElse(1));
        this.wordWidth = wordWidth;
    }

    String row(String mark, String name, String word, String text) {
        String head = ("%s%-" + nameWidth + "s  %-" + wordWidth + "s  ").formatted(mark, name, word);
        return String.join("\n", PlainText.wrap("", mark.length() + nameWidth + wordWidth + 4, head + text));
    }
}

package dev.txprops.sim.internal.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The little that the simulator reads in SQL, in either engine's dialect. The engine does the real parsing. */
public final class SqlScript {
    /** Text and names in quotes. A bracket straight after a name is PostgreSQL's subscript, and no quote. */
    static final String QUOTED = "'[^']*'|\"[^\"]*\"|`[^`]*`|(?<![\\w)\\]])\\[[^]]*]|\\$\\$.*?\\$\\$";

    static final String BLANK = "(?:[\\s\\uFEFF]|--[^\\n]*|/\\*.*?(?:\\*/|\\z))++";

    private static final Pattern TOKEN = Pattern.compile("(?sU)" + QUOTED + "|" + BLANK + "|(\\w+|[;(])");

    /** A keyword or a bare name in capitals, a semicolon or an opening parenthesis, and where it ends in the text. */
    public record Word(String text, int end) {}

    private SqlScript() {}

    /** The words outside quotes and comments. */
    public static List<Word> words(String sql) {
        List<Word> words = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
            if (token.group(1) != null) {
                words.add(new Word(token.group(1).toUpperCase(Locale.ROOT), token.end()));
            }
        }
        return words;
    }

    /** Whether this SQL may make something durable by itself. A query can, if it calls a function. */
    static boolean mayCommit(String sql, boolean inTransaction) {
        List<String> words = words(sql).stream().map(Word::text).toList();
        if (Collections.indexOfSubList(words, List.of(";", "COMMIT")) >= 0
                || Collections.indexOfSubList(words, List.of(";", "PREPARE")) >= 0) {
            return true;
        }
        return switch (words.isEmpty() ? "" : words.get(0)) {
            case "COMMIT", "END", "PREPARE" -> true;
            case "BEGIN", "START" -> words.contains("END");
            case "SELECT" -> !inTransaction && words.contains("(");
            default -> !inTransaction;
        };
    }
}

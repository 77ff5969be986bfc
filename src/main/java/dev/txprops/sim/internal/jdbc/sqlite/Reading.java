package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.internal.jdbc.SqlScript;
import dev.txprops.sim.internal.jdbc.SqlScript.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the words of a statement tell about it.
 *
 * @param readsAndWrites whether it is a write with a query inside
 * @param hasTail whether another statement follows the first
 * @param pragma the name of the pragma that it sets or reads; empty if none
 * @param refusal why it cannot be simulated; null if it can
 */
record Reading(
        Sort sort,
        boolean rollsBack,
        boolean readsAndWrites,
        boolean hasTail,
        String pragma,
        @Nullable String refusal) {
    enum Sort {
        QUERY,
        WRITE,
        /** It begins or ends a transaction behind the driver's back. */
        CONTROL,
        /** It may change the schema, the file's header or the connection. */
        OTHER
    }

    private static final Set<String> WRITES = Set.of("INSERT", "UPDATE", "DELETE", "REPLACE");
    private static final Pattern PRAGMA = Pattern.compile("(?i)busy_timeout|journal_mode|locking_mode");
    private static final Pattern KEEPS_WAL = Pattern.compile("(?is).*_mode\\W*(?:(?:wal|normal)\\b.*)?");
    private static final Pattern PRIVATE_FILE = Pattern.compile("(?i)'(?::memory:)?'\\s+AS\\b");

    static Reading of(String sql) {
        List<String> statements = split(sql);
        String first = statements.get(0);
        List<String> words = SqlScript.words(first).stream()
                .map(Word::text)
                .filter(word -> !word.equals(";"))
                .toList();
        String verb = words.isEmpty() ? "SELECT" : words.get(0);
        Sort sort = switch (verb) {
            case "SELECT", "VALUES" -> Sort.QUERY;
            case "WITH" -> words.stream().anyMatch(WRITES::contains) ? Sort.WRITE : Sort.QUERY;
            case "BEGIN", "COMMIT", "END", "ROLLBACK", "SAVEPOINT", "RELEASE" -> Sort.CONTROL;
            default -> WRITES.contains(verb) ? Sort.WRITE : Sort.OTHER;
        };
        Matcher name = PRAGMA.matcher(first);
        String pragma = verb.equals("PRAGMA") && name.find() ? name.group().toLowerCase(Locale.ROOT) : "";
        boolean readsAndWrites =
                sort == Sort.WRITE && (words.contains("SELECT") || (verb.equals("UPDATE") && words.contains("FROM")));
        return new Reading(
                sort,
                verb.equals("ROLLBACK"),
                readsAndWrites,
                statements.size() > 1,
                pragma,
                refusal(first, words, pragma));
    }

    private static @Nullable String refusal(String sql, List<String> words, String pragma) {
        if (pragma.endsWith("_mode") && !KEEPS_WAL.matcher(sql).matches()) {
            return "txprops simulates SQLite only in WAL mode with normal locking";
        }
        boolean usesAnotherFile = switch (words.isEmpty() ? "" : words.get(0)) {
            case "ATTACH" -> !PRIVATE_FILE.matcher(sql).find();
            case "VACUUM" -> words.contains("INTO");
            case "RESTORE" -> true;
            default -> false;
        };
        return usesAnotherFile ? "another file is outside the simulation, and would not be reset between runs" : null;
    }

    /** The statements of a script; at least one. A trigger's own statements do not end it: only "; END ;" does. */
    static List<String> split(String script) {
        List<String> statements = new ArrayList<>();
        List<String> words = new ArrayList<>();
        int start = 0;
        for (Word word : SqlScript.words(script)) {
            if (!word.text().equals(";") || (isTrigger(words) && !endsTrigger(words))) {
                words.add(word.text());
            } else if (!words.isEmpty()) {
                statements.add(script.substring(start, word.end() - 1));
                start = word.end();
                words.clear();
            }
        }
        if (!words.isEmpty()) {
            statements.add(script.substring(start));
        }
        return statements.size() > 1 ? statements : List.of(script);
    }

    private static boolean isTrigger(List<String> words) {
        return words.size() > 2
                && words.get(0).equals("CREATE")
                && words.subList(1, 3).contains("TRIGGER");
    }

    private static boolean endsTrigger(List<String> words) {
        return words.subList(words.size() - 2, words.size()).equals(List.of(";", "END"));
    }
}

package dev.txprops.sim.internal.jdbc;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes Hibernate's aliases, such as a1_0, out of a statement, wherever it means the same without them. */
final class HibernateSql {
    private static final String QUOTED = "'[^']*'|\"[^\"]*\"";
    private static final String ALIAS = "[a-z]+\\d+_\\d+";
    private static final Pattern DECLARATION = Pattern.compile(
            "'[^']*'|(?:\\b(?:from|join|update) |,)(?!of )((?:\\w+\\.)?(?:\\w+|\"\\w+\")) (" + ALIAS + ")\\b");
    private static final Pattern USE =
            Pattern.compile(QUOTED + "|(\\bof)?( )?\\b(" + ALIAS + ")\\b(\\.\\b|\\.(?=\"))?|,(?=\\S)");

    private HibernateSql() {}

    static String withoutAliases(String sql) {
        Map<String, String> tables = new HashMap<>();
        DECLARATION
                .matcher(sql)
                .results()
                .filter(found -> found.group(2) != null)
                .forEach(found -> tables.put(found.group(2), found.group(1)));
        return tables.isEmpty()
                ? sql
                : USE.matcher(sql).replaceAll(use -> Matcher.quoteReplacement(shown(use, tables)));
    }

    private static String shown(MatchResult use, Map<String, String> tables) {
        String table = use.group(3) == null ? null : tables.get(use.group(3));
        // A table that is joined with itself needs its aliases.
        if (table == null || Collections.frequency(tables.values(), table) > 1) {
            return use.group().equals(",") ? ", " : use.group();
        }
        String before = use.group().substring(0, use.start(3) - use.start());
        if (use.group(4) != null) {
            return tables.size() == 1 ? before : before + table + ".";
        }
        // What is left is the declaration, or a lock: "for update of a1_0".
        return use.group(1) == null && use.group(2) != null ? "" : before + table;
    }
}

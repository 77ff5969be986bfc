package dev.txprops.sim.internal.jdbc.postgres;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A token of SQL, by PostgreSQL's rules.
 *
 * @param value a word in lower case, or what stands between the quotes of a name or a string, or a symbol
 * @param valueAt where the value starts
 */
record Lexeme(Kind kind, String value, int from, int valueAt, int to) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        SYMBOL
    }

    static final Lexeme NONE = new Lexeme(Kind.SYMBOL, "", 0, 0, 0);

    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");
    private static final Pattern TOKEN = Pattern.compile("""
            (?<blank> \\s++ | --[^\\r\\n]*+ )
            | (?<comment> /\\* )
            | [eE]' (?<escaped> (?: [^'\\\\]++ | \\\\. | '' )*+ ) '
            | ' (?<string> (?: [^']++ | '' )*+ ) '
            | (?<tag> \\$ (?: [\\p{L}_] [\\p{L}\\w]*+ )? \\$ ) (?<dollars> .*? ) \\k<tag>
            | " (?<name> (?: [^"]++ | "" )*+ ) "
            | (?<word> [\\w\\P{ASCII}] [\\w$\\P{ASCII}]*+ )
            | :: | .
            """, Pattern.COMMENTS | Pattern.DOTALL);

    /** The tokens of {@code sql}, without blanks and comments. */
    static List<Lexeme> split(String sql) {
        List<Lexeme> tokens = new ArrayList<>();
        Matcher token = TOKEN.matcher(sql);
        int at = 0;
        while (token.find(at)) {
            boolean comment = token.start("comment") >= 0;
            at = comment ? endOfComment(sql, at) : token.end();
            if (!comment && token.start("blank") < 0) {
                tokens.add(of(token));
            }
        }
        return tokens;
    }

    private static Lexeme of(Matcher token) {
        for (String group : List.of("escaped", "string", "dollars", "name")) {
            if (token.start(group) >= 0) {
                Kind kind = group.equals("name") ? Kind.QUOTED_NAME : Kind.STRING;
                return new Lexeme(kind, token.group(group), token.start(), token.start(group), token.end());
            }
        }
        Kind kind = token.start("word") >= 0 ? Kind.WORD : Kind.SYMBOL;
        return new Lexeme(kind, token.group().toLowerCase(Locale.ROOT), token.start(), token.start(), token.end());
    }

    /** Comments nest. */
    private static int endOfComment(String sql, int from) {
        Matcher mark = COMMENT_MARK.matcher(sql).region(from, sql.length());
        int depth = 0;
        while (mark.find()) {
            depth += mark.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return mark.end();
            }
        }
        return sql.length();
    }

    /** Whether this is one of these keywords or symbols. */
    boolean is(String... values) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && List.of(values).contains(value);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }
}

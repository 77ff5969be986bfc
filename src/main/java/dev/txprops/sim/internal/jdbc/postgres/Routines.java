package dev.txprops.sim.internal.jdbc.postgres;

import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The code in a schema: its functions, views, rules, policies and column defaults. What a statement does through them does not show in
 * its own text. Any routine may call any other, so they are judged together.
 *
 * @param names of the functions and views, and of the tables with a rule or a policy
 * @param definers the names of those that may change the schema
 * @param code all their text
 * @param hasTriggers whether a statement that names none of them may still run one
 * @param stamped the tables with a default or a constraint that reads the clock
 * @param sequences the names of the sequences
 */
record Routines(
        Set<String> names,
        Set<String> definers,
        Rewrite code,
        boolean hasTriggers,
        Set<String> stamped,
        Set<String> sequences) {
    private static final String DEFINITIONS = """
            SELECT proname, pg_get_functiondef(o.oid) FROM pg_proc o JOIN pg_namespace n ON n.oid = pronamespace
            WHERE prokind IN ('f', 'p') AND %1$s
            UNION ALL
            SELECT relname, pg_get_viewdef(o.oid) FROM pg_class o JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind = 'v' AND %1$s
            UNION ALL
            SELECT tablename, definition FROM pg_rules WHERE schemaname <> 'pg_catalog'
            UNION ALL
            SELECT tablename, concat(qual, ' ', with_check) FROM pg_policies
            UNION ALL
            SELECT '', pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE pg_get_expr(adbin, adrelid) !~ 'txprops\\.'
            UNION ALL
            SELECT '', proname FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid WHERE NOT tgisinternal
            """.formatted(Baseline.USERS_OWN);

    private static final String EXPRESSIONS = """
            SELECT relname, pg_get_expr(adbin, adrelid) FROM pg_attrdef JOIN pg_class c ON c.oid = adrelid
            UNION ALL
            SELECT relname, pg_get_expr(conbin, conrelid) FROM pg_constraint JOIN pg_class c ON c.oid = conrelid
            WHERE contype = 'c'""";

    static Routines of(PostgresLink owner) throws SQLException {
        Set<String> names = new HashSet<>();
        Set<String> definers = new HashSet<>();
        StringBuilder code = new StringBuilder();
        for (List<String> routine : owner.texts(DEFINITIONS)) {
            names.add(routine.get(0));
            if (new Rewrite(routine.get(1), "").hidesDefinitions) {
                definers.add(routine.get(0));
            }
            code.append(original(routine.get(1))).append(";\n");
        }
        boolean hasTriggers =
                !owner.rows("SELECT 1 FROM pg_trigger WHERE NOT tgisinternal").isEmpty();
        Rewrite all = new Rewrite(code.toString(), "");
        Set<String> stamped = new HashSet<>();
        for (List<String> expression : owner.texts(EXPRESSIONS)) {
            Rewrite reading = new Rewrite(original(expression.get(1)), "");
            if (reading.readsClock || (all.readsClock && !Collections.disjoint(reading.names, names))) {
                stamped.add(expression.get(0));
            }
        }
        Set<String> sequences = Set.copyOf(owner.column("SELECT sequencename FROM pg_sequences"));
        return new Routines(names, definers, all, hasTriggers, stamped, sequences);
    }

    /** Near enough to what the user wrote for a second reading to find the same things. */
    private static String original(String rewritten) {
        return rewritten.replaceAll("txprops\\.\"(\\w+)\"|txprops\\.", "$1");
    }

    private boolean areNamedIn(Rewrite statement) {
        return !Collections.disjoint(statement.names, names);
    }

    boolean mayRunIn(Rewrite statement) {
        return areNamedIn(statement) || (hasTriggers && !statement.targets.isEmpty());
    }

    boolean mayChangeSchema(Rewrite statement) {
        return statement.hidesDefinitions || !Collections.disjoint(statement.names, definers);
    }

    boolean readsClock(Rewrite statement) {
        return statement.readsClock || stamps(statement) || (mayRunIn(statement) && (code.readsClock || stamps(code)));
    }

    private boolean stamps(Rewrite statement) {
        return !Collections.disjoint(statement.targets, stamped);
    }

    /** Whether its answer can change with no commit, as that of a sequence or of pg_locks can. */
    boolean seesUncommitted(Rewrite query) {
        return namesServerState(query) || (areNamedIn(query) && namesServerState(code));
    }

    private boolean namesServerState(Rewrite statement) {
        return statement.names.stream()
                .anyMatch(name -> sequences.contains(name)
                        || (name.startsWith("pg_") && !name.equals("pg_prepared_xacts") && !name.equals("pg_catalog")));
    }
}

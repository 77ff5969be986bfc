package dev.txprops.sim.internal.jdbc.postgres;

import java.sql.SQLException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The code in a schema: its functions, views and column defaults. What a statement does through them does not show in
 * its own text. Any routine may call any other, so they are judged together.
 *
 * @param names of the functions and views
 * @param definers the names of those that may change the schema
 * @param code all their text
 * @param hasTriggers whether a statement that names none of them may still run one
 */
record Routines(Set<String> names, Set<String> definers, Rewrite code, boolean hasTriggers) {
    private static final String DEFINITIONS = """
            SELECT proname, pg_get_functiondef(o.oid) FROM pg_proc o JOIN pg_namespace n ON n.oid = pronamespace
            WHERE prokind IN ('f', 'p') AND %1$s
            UNION ALL
            SELECT relname, pg_get_viewdef(o.oid) FROM pg_class o JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind = 'v' AND %1$s
            UNION ALL
            SELECT '', pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE pg_get_expr(adbin, adrelid) !~ 'txprops\\.'
            """.formatted(Baseline.USERS_OWN);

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
        return new Routines(names, definers, new Rewrite(code.toString(), ""), hasTriggers);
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
        return statement.readsClock || (code.readsClock && mayRunIn(statement));
    }
}

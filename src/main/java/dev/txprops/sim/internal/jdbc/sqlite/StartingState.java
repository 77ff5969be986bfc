package dev.txprops.sim.internal.jdbc.sqlite;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteErrorCode;

/**
 * A file's content just after its schema ran, and the way back to it. Deleting and inserting rows is far quicker than
 * restoring a copy, after which every statement must be compiled again, but it works only for plain tables.
 */
final class StartingState {
    private static final String HEADER =
            "SELECT * FROM pragma_schema_version, pragma_user_version, pragma_application_id";
    private static final String NOT_PLAIN =
            "SELECT 1 FROM sqlite_schema WHERE type = 'trigger' OR (type = 'table' AND rootpage = 0)";

    /** Inserting rows moves sqlite_sequence, so it comes last. */
    private static final String TABLES = """
            SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name <> 'sqlite_schema'
            ORDER BY name = 'sqlite_sequence', name""";

    private final Link owner;
    private final String copy;
    private final List<String> statements = new ArrayList<>();
    private final boolean plain;
    private boolean needsOwner;
    private Object header;
    private Object latestHeader;

    /** The {@code owner} has foreign keys off. */
    StartingState(Link owner, Path path) throws SQLException {
        this.owner = owner;
        this.copy = path + "-start";
        check(owner.driver.getDatabase().backup("main", copy, null));
        this.header = this.latestHeader = owner.query(HEADER);
        this.plain = owner.query(NOT_PLAIN).isEmpty();
        if (plain) {
            owner.script("PRAGMA temp_store = MEMORY");
            for (List<@Nullable Object> table : owner.query(TABLES)) {
                plan(SqliteFile.quoted(table.get(0)), Objects.equals(table.get(1), 0));
            }
            // Deleting nothing at the end leaves changes() at 0.
            statements.stream().findFirst().ifPresent(delete -> statements.add(delete + " AND 0"));
        }
    }

    private void plan(String name, boolean hasRowid) throws SQLException {
        String table = "main." + name;
        needsOwner |= !owner.query("PRAGMA main.foreign_key_list(" + name + ")").isEmpty();
        // Without a WHERE, SQLite rewrites even an empty table.
        statements.add("DELETE FROM " + table + " WHERE 1");
        if (owner.query("SELECT 1 FROM " + table + " LIMIT 1").isEmpty()) {
            return;
        }
        needsOwner = true;
        List<String> columns = new ArrayList<>(hasRowid ? List.of("_rowid_") : List.of());
        // This pragma leaves out generated columns.
        owner.query("PRAGMA main.table_info(" + name + ")").forEach(row -> columns.add(SqliteFile.quoted(row.get(1))));
        String seed = "temp.txprops_seed_" + statements.size();
        // A unary plus drops a column's type, so that the copy converts no value.
        owner.script("CREATE TABLE " + seed + " AS SELECT +" + String.join(", +", columns) + " FROM " + table);
        statements.add("INSERT INTO " + table + " (" + String.join(", ", columns) + ") SELECT * FROM " + seed);
    }

    /** Whether the schema or the user's version numbers have changed since this was last asked. */
    boolean headerMoved() throws SQLException {
        Object before = latestHeader;
        latestHeader = owner.query(HEADER);
        return !latestHeader.equals(before);
    }

    /**
     * Undoes a run.
     *
     * @param warm a link that has foreign keys on, and whose cache a write through another would empty
     * @param unusual whether the run may have changed more than rows
     */
    void restore(Link warm, boolean unusual) throws SQLException {
        if (!plain || (unusual && !owner.query(HEADER).equals(header))) {
            check(owner.driver.getDatabase().restore("main", copy, null));
            header = latestHeader = owner.query(HEADER);
            return;
        }
        latestHeader = header;
        Link link = needsOwner ? owner : warm;
        link.run("BEGIN");
        for (String statement : statements) {
            link.run(statement);
        }
        link.run("COMMIT");
    }

    private void check(int code) throws SQLException {
        if (code != SQLiteErrorCode.SQLITE_OK.code) {
            throw new SQLException("cannot use " + copy + ": " + SQLiteErrorCode.getErrorCode(code));
        }
    }
}

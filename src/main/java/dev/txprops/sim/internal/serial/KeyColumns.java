package dev.txprops.sim.internal.serial;

import dev.txprops.sim.internal.model.State;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;

/**
 * Where a schema keeps the ids of rows. Tables are named as {@link #nameOf} does.
 *
 * @param primary each table's primary key, if that is one column which refers to no other table
 * @param foreign the table that each table.column refers to
 */
record KeyColumns(Map<String, String> primary, Map<String, String> foreign) {
    static KeyColumns of(List<State.Table> tables, Map<String, DataSource> databases) throws SQLException {
        KeyColumns keys = new KeyColumns(new HashMap<>(), new HashMap<>());
        for (State.Table table : tables) {
            DataSource database = databases.get(table.store());
            if (database != null) {
                try (Connection connection = database.getConnection()) {
                    keys.add(table, connection.getMetaData());
                }
            }
        }
        return keys;
    }

    static String nameOf(State.Table table) {
        return nameOf(table.store(), table.name());
    }

    /** A table's name without its schema. */
    static String bare(String table) {
        return table.substring(table.lastIndexOf('.') + 1);
    }

    private static String nameOf(String store, String table) {
        return store + " " + bare(table).toLowerCase(Locale.ROOT);
    }

    private void add(State.Table table, DatabaseMetaData schema) throws SQLException {
        String name = nameOf(table);
        try (ResultSet references = schema.getImportedKeys(null, null, bare(table.name()))) {
            while (references.next()) {
                foreign.put(
                        name + "." + references.getString("FKCOLUMN_NAME"),
                        nameOf(table.store(), references.getString("PKTABLE_NAME")));
            }
        }
        List<String> key = new ArrayList<>();
        try (ResultSet columns = schema.getPrimaryKeys(null, null, bare(table.name()))) {
            while (columns.next()) {
                key.add(columns.getString("COLUMN_NAME"));
            }
        }
        if (key.size() == 1 && !foreign.containsKey(name + "." + key.get(0))) {
            primary.put(name, key.get(0));
        }
    }
}

package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.jdbc.Backend;
import java.sql.SQLException;

/** The recipe for a SQLite file: statements separated by semicolons. */
public record SqliteSchema(String sql) implements Backend.Recipe {
    @Override
    public Backend create() {
        try {
            return new SqliteFile(sql);
        } catch (SQLException failure) {
            throw new Inconclusive("SQLite cannot run this schema: " + failure.getMessage() + "\n" + sql.strip());
        }
    }
}

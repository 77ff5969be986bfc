package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.jdbc.Backend;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * The recipe for a SQLite file.
 *
 * @param sql statements separated by semicolons
 * @param standIn whether the user may run another engine in production, and must hear where SQLite differs
 */
public record SqliteSchema(String sql, boolean standIn) implements Backend.Recipe {
    @Override
    public Backend create() {
        Path path = TemporaryFolder.newFile();
        try {
            return new SqliteFile(path, this);
        } catch (SQLException failure) {
            TemporaryFolder.release(path);
            throw new Inconclusive("SQLite cannot run this schema: " + failure.getMessage() + "\n" + sql.strip());
        }
    }
}

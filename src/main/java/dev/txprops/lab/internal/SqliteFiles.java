package dev.txprops.lab.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import javax.sql.DataSource;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteDataSource;

/** The labs' databases. */
public final class SqliteFiles {
    private static final int BUSY_TIMEOUT_MILLIS = 50;

    private SqliteFiles() {}

    /** Opens a file in WAL mode, and runs {@code schema} if the file is new. */
    public static DataSource open(Path file, String schema) {
        SQLiteConfig config = new SQLiteConfig();
        config.setJournalMode(SQLiteConfig.JournalMode.WAL);
        // A commit survives a killed process without fsync, and the disk's speed stays out of the figures.
        config.setSynchronous(SQLiteConfig.SynchronousMode.OFF);
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        SQLiteDataSource database = new SQLiteDataSource(config);
        database.setUrl("jdbc:sqlite:" + file);
        if (Files.notExists(file)) {
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.executeUpdate(schema);
            } catch (SQLException failure) {
                throw new IllegalStateException("cannot create " + file, failure);
            }
        }
        return database;
    }
}

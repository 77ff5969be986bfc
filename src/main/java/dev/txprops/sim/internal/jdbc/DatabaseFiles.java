package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A simulator's database files. Resetting one is over ten times faster than making one, so runs share them. */
public final class DatabaseFiles {
    /** A scenario that builds its schema from the workload would otherwise fill the disk. */
    private static final int MOST_IDLE = 48;

    private record Slot(String schema, DatabaseFile file) {}

    private final List<Slot> idle = new ArrayList<>();
    private final List<Slot> lent = new ArrayList<>();
    private @Nullable Path folder;
    private int made;

    public DatabaseFile borrow(String schema) {
        try {
            Slot slot = idle.stream()
                    .filter(kept -> kept.schema.equals(schema))
                    .findFirst()
                    .orElse(null);
            if (slot == null) {
                slot = new Slot(schema, new SqliteFile(folder().resolve(++made + ".db"), schema));
            }
            idle.remove(slot);
            lent.add(slot);
            slot.file.reset();
            return slot.file;
        } catch (SQLException failure) {
            throw new Inconclusive("SQLite cannot run this schema: " + failure.getMessage() + "\n" + schema.strip());
        }
    }

    public void endRun() {
        idle.addAll(0, lent);
        lent.clear();
        shrinkTo(MOST_IDLE);
    }

    public void close() {
        endRun();
        shrinkTo(0);
        if (folder != null) {
            try (Stream<Path> left = Files.list(folder)) {
                for (Path file : left.toList()) {
                    Files.delete(file);
                }
                Files.delete(folder);
                folder = null;
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
    }

    private void shrinkTo(int size) {
        try {
            while (idle.size() > size) {
                idle.remove(idle.size() - 1).file.close();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private Path folder() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("txprops");
            }
            return folder;
        } catch (IOException failure) {
            throw new Inconclusive("cannot make a temporary folder for the databases: " + failure);
        }
    }
}

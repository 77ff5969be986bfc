package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The folder of this JVM's database files. It exists for as long as one of them does. */
final class TemporaryFolder {
    private static @Nullable Path folder;
    private static int made;
    private static int inUse;

    private TemporaryFolder() {}

    /** A path for a new file, to {@link #release} in the end. */
    static synchronized Path newFile() {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory("txprops");
            }
        } catch (IOException failure) {
            throw new Inconclusive("cannot make a temporary folder for the databases: " + failure);
        }
        inUse++;
        return folder.resolve(++made + ".db");
    }

    /** Removes the file, and those beside it whose names begin with its own. */
    static synchronized void release(Path file) {
        Path parent = Objects.requireNonNull(folder);
        try {
            delete(parent, file.getFileName() + "*");
            if (--inUse == 0) {
                folder = null;
                Files.delete(parent);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static void delete(Path parent, String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(parent, glob)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
    }
}

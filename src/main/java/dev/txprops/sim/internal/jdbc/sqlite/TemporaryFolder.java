package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.io.internal.Scratch;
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
    private static @Nullable Scratch folder;
    private static long made;
    private static int inUse;

    private TemporaryFolder() {}

    /** A path for a new file, to {@link #release} in the end. */
    static synchronized Path newFile() {
        try {
            if (folder == null) {
                folder = Scratch.create("sqlite");
            }
        } catch (IOException failure) {
            throw new Inconclusive("cannot make a temporary folder for the databases: " + failure);
        }
        inUse++;
        return folder.path().resolve(++made + ".db");
    }

    /** Removes the file, and those beside it whose names begin with its own. */
    static synchronized void release(Path file) {
        Scratch own = Objects.requireNonNull(folder);
        try {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(own.path(), file.getFileName() + "*")) {
                for (Path each : files) {
                    Files.delete(each);
                }
            }
            if (--inUse == 0) {
                folder = null;
                own.close();
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

package dev.txprops.sim.internal.jdbc.sqlite;

import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The folder of this JVM's database files. It exists for as long as one of them does. A JVM that is killed cannot remove
 * its folder, so the next one does.
 */
final class TemporaryFolder {
    private static final Pattern NAME = Pattern.compile("txprops-sqlite-(\\d{1,18})-\\d+");
    private static final String LOCK = "lock";

    private static @Nullable TemporaryFolder current;
    private static boolean swept;

    private final Path folder;

    /** Shows that the folder is in use, even to a container that shares it and cannot see our process. */
    private final FileChannel lock;

    private int made;
    private int inUse;

    private TemporaryFolder() throws IOException {
        this.folder = Files.createTempDirectory(
                "txprops-sqlite-" + ProcessHandle.current().pid() + "-");
        this.lock = FileChannel.open(folder.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.tryLock();
    }

    /** A path for a new file, to {@link #release} in the end. */
    static synchronized Path newFile() {
        try {
            if (current == null) {
                current = new TemporaryFolder();
            }
        } catch (IOException failure) {
            throw new Inconclusive("cannot make a temporary folder for the databases: " + failure);
        }
        if (!swept) {
            swept = true;
            current.removeAbandoned();
        }
        current.inUse++;
        return current.folder.resolve(++current.made + ".db");
    }

    /** Removes the file, and those beside it whose names begin with its own. */
    static synchronized void release(Path file) {
        TemporaryFolder own = Objects.requireNonNull(current);
        try {
            delete(own.folder, file.getFileName() + "*");
            if (--own.inUse == 0) {
                current = null;
                own.lock.close();
                delete(own.folder, LOCK);
                Files.delete(own.folder);
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void removeAbandoned() {
        String[] names = folder.resolveSibling("").toAbsolutePath().toFile().list();
        for (String name : Objects.requireNonNullElse(names, new String[0])) {
            Matcher parts = NAME.matcher(name);
            if (parts.matches()
                    && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty()) {
                try {
                    removeUnlessLocked(folder.resolveSibling(name));
                } catch (IOException notOursToRemove) {
                    // Another JVM got there first, or the folder holds what we did not put there.
                }
            }
        }
    }

    private void removeUnlessLocked(Path other) throws IOException {
        if (!Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                || !Files.getOwner(other).equals(Files.getOwner(folder))) {
            return;
        }
        try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
            if (theirs.tryLock() == null) {
                return;
            }
        }
        delete(other, "{*.db,*.db-*," + LOCK + "}");
        Files.delete(other);
    }

    private static void delete(Path parent, String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(parent, glob)) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
    }
}

package dev.txprops.io.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A temporary folder that goes away, with all that is in it, on {@link #close}. A JVM that is killed cannot remove its
 * folders, so the next one does.
 */
public final class Scratch implements AutoCloseable {
    private static final Pattern NAME = Pattern.compile("txprops-[a-z]+-(\\d{1,18})-\\d+");
    private static final String LOCK = "lock";
    private static final AtomicBoolean SWEPT = new AtomicBoolean();

    private final Path path;

    /** Shows that the folder is in use, even to a container that shares it and cannot see our process. */
    private final FileChannel lock;

    private Scratch(Path path) throws IOException {
        this.path = path;
        this.lock = FileChannel.open(path.resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        lock.tryLock();
    }

    /** {@code purpose} is one word, in lower case. */
    public static Scratch create(String purpose) throws IOException {
        Scratch scratch = new Scratch(Files.createTempDirectory(
                "txprops-" + purpose + "-" + ProcessHandle.current().pid() + "-"));
        if (!SWEPT.getAndSet(true)) {
            scratch.removeAbandoned();
        }
        return scratch;
    }

    public Path path() {
        return path;
    }

    /** A new folder inside this one, to be closed first. */
    public Scratch inner() throws IOException {
        return new Scratch(Files.createTempDirectory(path, "inner"));
    }

    @Override
    public void close() throws IOException {
        lock.close();
        remove(path);
    }

    private void removeAbandoned() {
        String[] names = path.resolveSibling("").toAbsolutePath().toFile().list();
        for (String name : Objects.requireNonNullElse(names, new String[0])) {
            Matcher parts = NAME.matcher(name);
            if (parts.matches()
                    && ProcessHandle.of(Long.parseLong(parts.group(1))).isEmpty()) {
                try {
                    removeUnlessLocked(path.resolveSibling(name));
                } catch (IOException | UncheckedIOException notOursToRemove) {
                    // Another JVM got there first, or the folder has no lock and so is not one of ours.
                }
            }
        }
    }

    private void removeUnlessLocked(Path other) throws IOException {
        if (!Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                || !Files.getOwner(other).equals(Files.getOwner(path))) {
            return;
        }
        try (FileChannel theirs = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
            if (theirs.tryLock() == null) {
                return;
            }
        }
        remove(other);
    }

    private static void remove(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}

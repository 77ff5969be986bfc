package dev.txprops.io.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Writes files whole or not at all. A folder that cannot be written is an {@link IllegalArgumentException}. */
public final class SafeFiles {
    private SafeFiles() {}

    public static void write(Path file, String content) {
        Path draft = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            try {
                Files.writeString(draft, content);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException failure) {
            throw new IllegalArgumentException("cannot write " + file + ": " + reason(failure), failure);
        }
    }

    /** Fails now, and not after a long search whose result would be lost. */
    public static void requireWritable(Path folder) {
        try {
            Files.delete(Files.createTempFile(Files.createDirectories(folder), ".", ".tmp"));
        } catch (IOException failure) {
            throw new IllegalArgumentException(
                    "cannot write to the folder " + folder + ": " + reason(failure), failure);
        }
    }

    /** The JDK's own message is often just the path. */
    public static String reason(IOException failure) {
        if (failure instanceof NoSuchFileException) {
            return "no such file or folder";
        }
        if (failure instanceof AccessDeniedException) {
            return "permission denied";
        }
        if (failure instanceof FileAlreadyExistsException) {
            return "a file is in the way";
        }
        return String.valueOf(
                failure instanceof FileSystemException system ? system.getReason() : failure.getMessage());
    }
}

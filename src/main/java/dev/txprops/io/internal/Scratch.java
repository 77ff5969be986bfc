package dev.txprops.io.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** A temporary folder that goes away, with all that is in it, on {@link #close}. */
public record Scratch(Path path) implements AutoCloseable {
    public static Scratch create(String purpose) throws IOException {
        return new Scratch(Files.createTempDirectory("txprops-" + purpose + "-"));
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(path)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        }
    }
}

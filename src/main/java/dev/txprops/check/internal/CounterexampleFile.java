package dev.txprops.check.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads counterexample files. Whatever is wrong with one is an {@link IllegalArgumentException} that names the cause. */
public final class CounterexampleFile {
    public static final int MOST_BYTES = 8 << 20;

    private CounterexampleFile() {}

    /** The file name for a scenario, without its extension: watch-no-rewatch. */
    public static String stem(String scenario) {
        String plain = scenario.replace('/', '-');
        String safe = plain.replaceAll("[^a-z0-9_-]", "_");
        // The hash keeps apart names that differ only in what a file name cannot hold, or in letter case.
        return safe.equals(plain) && safe.length() <= 80
                ? safe
                : safe.substring(0, Math.min(80, safe.length())) + "-" + Integer.toHexString(scenario.hashCode());
    }

    public static Counterexample read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return read(in, file.toString());
        } catch (IOException failure) {
            throw new IllegalArgumentException("cannot read " + file + ": " + SafeFiles.reason(failure), failure);
        }
    }

    /** {@code source} names the input in messages. */
    public static Counterexample read(InputStream in, String source) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new IllegalArgumentException(source + " is over the limit of 8 MB for a counterexample file");
        }
        try {
            JsonNode tree = Json.MAPPER.readTree(bytes);
            if (!tree.path("format").asText().equals(Counterexample.FORMAT)) {
                throw new IllegalArgumentException(source
                        + (tree.isMissingNode()
                                ? " is empty"
                                : " is not a txprops counterexample file: its \"format\" is not \""
                                        + Counterexample.FORMAT + "\""));
            }
            if (tree.path("version").asInt() > Counterexample.VERSION) {
                throw new IllegalArgumentException(
                        "%s has format version %s, and this txprops reads up to %d: upgrade it"
                                .formatted(source, tree.get("version"), Counterexample.VERSION));
            }
            return Json.MAPPER.treeToValue(tree, Counterexample.class);
        } catch (JsonMappingException damaged) {
            throw new IllegalArgumentException(source + " is damaged: " + Json.reason(damaged), damaged);
        } catch (JsonProcessingException foreign) {
            // Jackson has a class for a truncated value, but only a message for an end between two values.
            boolean truncated = foreign.getOriginalMessage().startsWith("Unexpected end-of-input");
            String cause =
                    truncated ? "cut short: its JSON ends in the middle" : "not valid JSON: " + Json.reason(foreign);
            throw new IllegalArgumentException(source + " is " + cause, foreign);
        }
    }
}

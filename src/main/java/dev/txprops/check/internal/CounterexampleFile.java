package dev.txprops.check.internal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.txprops.io.internal.Excerpt;
import dev.txprops.io.internal.Input;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads counterexample files. Whatever is wrong with one is an {@link IllegalArgumentException} that names the cause. */
public final class CounterexampleFile {
    public static final int MOST_BYTES = 8 << 20;
    /** As many as fit in a file that has one on each indented line, as ours do. */
    private static final int MOST_VALUES = MOST_BYTES / 7;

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

    /** The scenario's file in {@code folder}. Names such as c/a-b and c-a/b share a stem, so the later gets a number. */
    public static Path in(Path folder, String scenario) {
        Path file = folder.resolve(stem(scenario) + ".json");
        for (int number = 2; isOfAnother(file, scenario); number++) {
            file = folder.resolve(stem(scenario) + "." + number + ".json");
        }
        return file;
    }

    private static boolean isOfAnother(Path file, String scenario) {
        try {
            return !read(file).scenario().equals(scenario);
        } catch (IllegalArgumentException missingOrDamaged) {
            return false;
        }
    }

    /** Never writes what {@link #read} would refuse. A very long run is saved without the text of its steps. */
    public static void write(Path file, Counterexample saved) {
        String json = Json.write(saved) + "\n";
        if (!fits(json)) {
            json = Json.write(saved.withoutText()) + "\n";
        }
        Input.require(fits(json), "the workload and choices are over the limit of 8 MB for a counterexample file");
        SafeFiles.write(file, json);
    }

    private static boolean fits(String json) {
        try {
            return json.length() <= MOST_BYTES && hasFewValues(json.getBytes(StandardCharsets.US_ASCII));
        } catch (IOException tooDeep) {
            return false;
        }
    }

    /** A tree takes about 100 bytes of memory for each value, however few the file spends on it. */
    private static boolean hasFewValues(byte[] json) throws IOException {
        try (JsonParser parser = Json.MAPPER.createParser(json)) {
            int values = 0;
            while (values <= MOST_VALUES && parser.nextToken() != null) {
                values += parser.currentToken().isStructEnd() ? 0 : 1;
            }
            return values <= MOST_VALUES;
        }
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
            Input.require(hasFewValues(bytes), source + " holds more values than a counterexample file can");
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
                                .formatted(
                                        source,
                                        Excerpt.of(tree.path("version").toString(), 40),
                                        Counterexample.VERSION));
            }
            return counterexample((ObjectNode) tree);
        } catch (JsonMappingException damaged) {
            throw new IllegalArgumentException(
                    source + " is damaged: " + Excerpt.of(Json.reason(damaged), 400), damaged);
        } catch (JsonProcessingException foreign) {
            // Jackson has a class for a truncated value, but only a message for an end between two values.
            boolean truncated = foreign.getOriginalMessage().startsWith("Unexpected end-of-input");
            String cause =
                    truncated ? "cut short: its JSON ends in the middle" : "not valid JSON: " + Json.reason(foreign);
            throw new IllegalArgumentException(source + " is " + cause, foreign);
        }
    }

    /** Jackson would copy the workload, which may be most of the file. */
    private static Counterexample counterexample(ObjectNode tree) throws JsonProcessingException {
        JsonNode workload = tree.path("workload");
        if (!workload.isMissingNode()) {
            tree.putNull("workload");
        }
        return Json.MAPPER.treeToValue(tree, Counterexample.class).with(workload);
    }
}

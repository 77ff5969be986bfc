package dev.txprops.exercise.internal.answer;

import dev.txprops.io.internal.Input;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a learner's file. */
public final class AnswerFile {
    private static final int MOST_BYTES = 200_000;

    private AnswerFile() {}

    /**
     * Returns its text, without a byte-order mark, which javac refuses.
     *
     * @param shown what to call it in a message
     * @throws IllegalArgumentException if it cannot be read, is too large, or is not text
     */
    public static String read(Path file, String shown) {
        String cannot = "cannot read " + shown + ": ";
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            Input.require(bytes.length <= MOST_BYTES, cannot + "it is larger than " + MOST_BYTES / 1000 + " kB");
            String text = new String(bytes, StandardCharsets.UTF_8);
            Input.require(text.indexOf(0) < 0, cannot + "it is UTF-16 or not text at all; save it as UTF-8");
            return text.replaceFirst("^\uFEFF", "");
        } catch (IOException failure) {
            throw new IllegalArgumentException(cannot + SafeFiles.reason(failure), failure);
        }
    }
}

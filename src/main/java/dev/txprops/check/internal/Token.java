package dev.txprops.check.internal;

import dev.txprops.io.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** A counterexample as one word that any shell leaves alone, so that a log is enough to reproduce it. */
public final class Token {
    public static final String PREFIX = "case:";

    /** Windows takes commands of up to 8,191 characters. */
    private static final int LONGEST = 7_500;

    private Token() {}

    public static String of(Counterexample whole) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DeflaterOutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(Json.MAPPER.writeValueAsBytes(whole.withoutText()));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.toByteArray());
    }

    /** What to hand to a command: the token if a shell would take it, or else the file, if one was saved. */
    public static Optional<String> orFile(Counterexample saved, @Nullable Path file) {
        return Optional.of(of(saved))
                .filter(token -> token.length() <= LONGEST)
                .or(() -> Optional.ofNullable(file).map(Path::toString));
    }

    /** Reads a token, or the file at that path. */
    public static Counterexample read(String tokenOrPath) {
        if (!tokenOrPath.startsWith(PREFIX)) {
            return CounterexampleFile.read(Path.of(tokenOrPath));
        }
        String text = tokenOrPath.substring(PREFIX.length());
        try (InputStream in = new InflaterInputStream(
                Base64.getUrlDecoder().wrap(new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8))))) {
            return CounterexampleFile.read(in, "the pasted case");
        } catch (IOException failure) {
            throw new IllegalArgumentException("the pasted case is cut short or damaged: copy the whole line", failure);
        }
    }
}

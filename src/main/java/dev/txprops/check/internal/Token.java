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
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/** A counterexample as one word that any shell leaves alone, so that a log is enough to reproduce it. */
public final class Token {
    public static final String PREFIX = "case:";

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

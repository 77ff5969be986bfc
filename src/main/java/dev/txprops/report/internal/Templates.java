package dev.txprops.report.internal;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dev.txprops.io.internal.PlainText;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Fills the templates that lie beside this class. Every value is escaped for the template's language. */
public final class Templates {
    private static final Mustache.Compiler COMPILER =
            Mustache.compiler().emptyStringIsFalse(true).zeroIsFalse(true).withLoader(Templates::open);

    private Templates() {}

    public static String html(String template, Object model) {
        return fill(template, model, text -> Escapers.HTML.escape(PlainText.line(text)));
    }

    public static String markdown(String template, Object model) {
        return fill(template, model, text -> PlainText.line(text).replaceAll("[\\\\`*_\\[\\]<>&|~#$@]", "\\\\$0"));
    }

    private static String fill(String template, Object model, Mustache.Escaper escaper) {
        try (Reader source = open(template)) {
            return COMPILER.withEscaper(escaper).compile(source).execute(model);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static Reader open(String name) {
        return new InputStreamReader(
                Objects.requireNonNull(Templates.class.getResourceAsStream(name), name), StandardCharsets.UTF_8);
    }
}

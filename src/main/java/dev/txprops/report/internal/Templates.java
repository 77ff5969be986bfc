package dev.txprops.report.internal;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import dev.txprops.io.internal.Excerpt;
import dev.txprops.io.internal.PlainText;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Fills the templates that lie beside this class. Every value is escaped for the template's language, and cut if long. */
public final class Templates {
    private static final Mustache.Compiler COMPILER =
            Mustache.compiler().emptyStringIsFalse(true).zeroIsFalse(true).withLoader(Templates::open);

    private static final int LONGEST_VALUE = 2000;

    private Templates() {}

    public static String html(String template, Object model) {
        return fill(template, model, text -> Escapers.HTML.escape(plain(text)));
    }

    public static String markdown(String template, Object model) {
        return fill(template, model, text -> plain(text).replaceAll("[\\\\`*_\\[\\]<>&|~#$@]", "\\\\$0"));
    }

    private static String plain(String text) {
        return PlainText.line(Excerpt.of(text, LONGEST_VALUE));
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

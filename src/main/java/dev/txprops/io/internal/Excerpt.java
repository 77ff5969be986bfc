package dev.txprops.io.internal;

import java.util.Locale;

/** Keeps a text of any length within bounds. */
public final class Excerpt {
    private Excerpt() {}

    /** {@code text}; or, if it has more than {@code most} characters, its two ends and how much lay between them. */
    public static String of(String text, int most) {
        int length = text.codePointCount(0, text.length());
        if (length <= most) {
            return text;
        }
        return String.format(
                Locale.ROOT,
                "%s[%,d characters cut]%s",
                text.substring(0, text.offsetByCodePoints(0, most - most / 4)),
                length - most,
                text.substring(text.offsetByCodePoints(text.length(), -(most / 4))));
    }
}

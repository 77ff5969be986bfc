package dev.txprops.report.internal;

import dev.txprops.io.internal.Excerpt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts each long value in a text on its own, so that the statement or sentence around it stays whole. */
final class LongValues {
    static final int LONGEST = 100;

    /** A list of numbers, as bytes are written, or a stretch without a break. */
    private static final String BARE = "\\[[-\\d, ]++]|[^\\s\\[,'\"]++";

    private static final Pattern IN_PROSE = Pattern.compile(BARE);
    private static final Pattern IN_CODE = Pattern.compile("'[^']*+'|\"[^\"]*+\"|" + BARE);

    private LongValues() {}

    /** For a step, whose quotes come in pairs. Of the whole, at most {@code most} characters are kept. */
    static String cutInCode(String text, int most) {
        return cut(IN_CODE, text, most);
    }

    static String cutInProse(String text, int most) {
        return cut(IN_PROSE, text, most);
    }

    /** Never cuts twice, so that the count of what is left out is true. */
    private static String cut(Pattern values, String text, int most) {
        String cut = values.matcher(text)
                .replaceAll(value -> Matcher.quoteReplacement(
                        value.group().length() > 2 * LONGEST ? Excerpt.of(value.group(), LONGEST) : value.group()));
        return cut.length() <= most ? cut : Excerpt.of(text, most);
    }
}

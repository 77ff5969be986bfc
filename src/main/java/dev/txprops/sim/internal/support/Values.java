package dev.txprops.sim.internal.support;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as a reader would write them. */
public final class Values {
    /** What Object.toString gives. The hash would differ from run to run. */
    private static final Pattern IDENTITY = Pattern.compile("(?:[\\w$]+[.$])*([A-Z]\\w*);?@[0-9a-f]{1,8}(?![\\w.])");

    private static final int LONGEST_ARRAY = 10_000;

    private Values() {}

    /** As {@link #text}, but a string is in quotes. */
    public static String show(@Nullable Object value) {
        return value instanceof String string ? "'" + string + "'" : text(value);
    }

    public static String text(@Nullable Object value) {
        String text = whole(value);
        return text.indexOf('@') < 0 ? text : IDENTITY.matcher(text).replaceAll("$1");
    }

    private static String whole(@Nullable Object value) {
        if (value != null && value.getClass().isArray() && Array.getLength(value) > LONGEST_ARRAY) {
            // The checksum lets a repeated run tell two such arrays apart.
            String checksum =
                    value instanceof Object[] ? "" : ", checksum " + Arrays.deepHashCode(new Object[] {value});
            return "%s[%d] (not shown%s)"
                    .formatted(value.getClass().getComponentType().getSimpleName(), Array.getLength(value), checksum);
        }
        try {
            String list = Arrays.deepToString(new Object[] {value});
            return list.substring(1, list.length() - 1);
        } catch (StackOverflowError longChain) {
            return "a " + Objects.requireNonNull(value).getClass().getSimpleName() + " (nested too deeply to show)";
        }
    }
}

package dev.txprops.sim.internal.runtime;

import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values as a reader would write them. */
public final class Values {
    /** What Object.toString gives. The hash would differ from run to run. */
    private static final Pattern IDENTITY = Pattern.compile("(?:[\\w$]+[.$])*([A-Z]\\w*);?@[0-9a-f]{1,8}(?![\\w.])");

    private Values() {}

    /** As {@link #text}, but a string is in quotes. */
    public static String show(@Nullable Object value) {
        return value instanceof String string ? "'" + string + "'" : text(value);
    }

    public static String text(@Nullable Object value) {
        String list = Arrays.deepToString(new Object[] {value});
        String text = list.substring(1, list.length() - 1);
        return text.indexOf('@') < 0 ? text : IDENTITY.matcher(text).replaceAll("$1");
    }
}

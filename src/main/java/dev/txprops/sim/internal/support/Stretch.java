package dev.txprops.sim.internal.support;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How far time can jump when no timer says how far: each is enough for deadlines of its own order of size. */
public enum Stretch {
    SECOND("1 second", 1_000L),
    MINUTE("1 minute", 60_000L),
    HOUR("1 hour", 3_600_000L),
    DAY("1 day", 86_400_000L),
    YEAR("1 year", 366 * 86_400_000L),
    CENTURY("1 century", 36_525 * 86_400_000L);

    public static final List<Stretch> ALL = List.of(values());

    private static final Map<String, Stretch> BY_NAME =
            Stream.of(values()).collect(Collectors.toMap(stretch -> stretch.choiceName, stretch -> stretch));

    public final String words;
    public final String choiceName;
    public final long millis;

    Stretch(String words, long millis) {
        this.words = words;
        this.choiceName = "for " + words;
        // Just over, so that it outlasts a deadline of exactly this length.
        this.millis = millis + 1;
    }

    public static @Nullable Stretch named(String choiceName) {
        return BY_NAME.get(choiceName);
    }
}

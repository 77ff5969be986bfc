package dev.txprops.sim.internal.serial;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Hides when something happened, since that depends on the order. A time well after the run's end keeps its day, so
 * that a subscription which was extended once differs from one which was extended twice.
 */
final class Timestamps {
    private static final long START = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
    private static final long DAY = Duration.ofDays(1).toMillis();

    /** A date with a time, or the seconds or milliseconds since 1970, if it is in the first weeks of virtual time. */
    private static final Pattern TIME = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d)(?::\\d\\d(?:\\.\\d+)?)?|(?<![\\w.]|-\\p{XDigit}{4}-)(94[6-9]\\d{6})(?:\\d{3}){0,3}(?:\\.\\d+)?(?!\\w)");

    private Timestamps() {}

    static String hide(String text, long runMillis) {
        return TIME.matcher(text).replaceAll(time -> {
            long millis = sinceStart(time);
            // Skewed clocks and time zones move a reading by hours, either way.
            return millis < -DAY
                    ? time.group()
                    : millis < runMillis + DAY * 3 / 4 ? "<time>" : "<day " + Math.round(millis / (double) DAY) + ">";
        });
    }

    private static long sinceStart(MatchResult time) {
        if (time.group(3) != null) {
            return Long.parseLong(time.group(3)) * 1000 - START;
        }
        try {
            return LocalDateTime.parse(time.group(1) + "T" + time.group(2))
                            .toInstant(ZoneOffset.UTC)
                            .toEpochMilli()
                    - START;
        } catch (DateTimeParseException notATime) {
            return Long.MIN_VALUE;
        }
    }
}

package dev.txprops.lab.internal.lockwindow;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.txprops.lab.internal.Bounds;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * One loan to measure.
 *
 * @param participant how the services keep a yes vote; a sequential loan has no votes to keep
 * @param slowMs how long membership takes before it votes
 * @param participants the catalog, membership, and as many quick services as it takes
 */
public record Trial(Mode mode, Vote participant, Crash crash, int book, int member, int slowMs, int participants) {
    public static final Trial DEFAULT = new Trial(Mode.TWO_PHASE, Vote.VOLATILE, Crash.NONE, 1, 4, 400, 2);

    public enum Mode {
        SEQUENTIAL,
        TWO_PHASE;

        @JsonValue
        @Override
        public String toString() {
            return spell(this);
        }
    }

    public enum Vote {
        VOLATILE,
        DURABLE;

        @JsonValue
        @Override
        public String toString() {
            return spell(this);
        }
    }

    /** Which process is killed between the rounds. */
    public enum Crash {
        NONE,
        COORDINATOR,
        PARTICIPANT;

        @JsonValue
        @Override
        public String toString() {
            return spell(this);
        }
    }

    public Trial {
        Bounds.require("book", book, 1, 3);
        Bounds.require("member", member, 4, 6);
        Bounds.require("slow-ms", slowMs, 0, 10_000);
        Bounds.require("participants", participants, 2, 8);
    }

    /** All the comparisons. The crashes come last, as a restarted JVM is slow at first. */
    public static List<Trial> standard() {
        List<Trial> trials = new ArrayList<>();
        for (int participants : List.of(2, 4, 8)) {
            for (Mode mode : Mode.values()) {
                trials.add(usual(mode, Vote.VOLATILE, Crash.NONE, 4, participants));
            }
        }
        trials.add(usual(Mode.TWO_PHASE, Vote.DURABLE, Crash.NONE, 4, 2));
        for (Mode mode : Mode.values()) {
            trials.add(usual(mode, Vote.VOLATILE, Crash.NONE, 5, 2));
        }
        for (Mode mode : Mode.values()) {
            trials.add(usual(mode, Vote.VOLATILE, Crash.COORDINATOR, 4, 2));
        }
        for (Vote vote : Vote.values()) {
            trials.add(usual(Mode.TWO_PHASE, vote, Crash.PARTICIPANT, 4, 2));
        }
        return trials;
    }

    private static Trial usual(Mode mode, Vote vote, Crash crash, int member, int participants) {
        return new Trial(mode, vote, crash, DEFAULT.book, member, DEFAULT.slowMs, participants);
    }

    /** What each service works on. */
    List<String> items() {
        return IntStream.range(0, participants)
                .mapToObj(service -> switch (service) {
                    case RemoteParticipant.CATALOG -> "book " + book;
                    case RemoteParticipant.MEMBERSHIP -> "member " + member;
                    default -> "record";
                })
                .toList();
    }

    /** Such as "two-phase, volatile". */
    String protocol() {
        return mode == Mode.SEQUENTIAL ? mode.toString() : mode + ", " + participant;
    }

    private static String spell(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

package dev.txprops.sim.internal.model;

import dev.txprops.sim.Fault;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a {@link Choice} does. */
public enum Move {
    STEP(null),
    TIMER(null),
    /** Ends a run in which only faults are left. It is not a step. */
    FINISH(null),
    CRASH(Fault.CRASH),
    LOSE_REQUEST(Fault.LOST_REQUEST),
    LOSE_REPLY(Fault.LOST_REPLY),
    DUPLICATE(Fault.DUPLICATE),
    DELAY(Fault.LATE_DELIVERY),
    DISCONNECT(Fault.LOST_CONNECTION),
    DISCONNECT_BEFORE_REPLY(Fault.LOST_CONNECTION),
    PAUSE(Fault.PAUSE);

    private final @Nullable Fault fault;

    Move(@Nullable Fault fault) {
        this.fault = fault;
    }

    /** The move that prints as {@code name}, in any letter case. */
    public static Move named(String name) {
        return Stream.of(values())
                .filter(move -> move.toString().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("there is no move \"" + name + "\""));
    }

    public @Nullable Fault fault() {
        return fault;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}

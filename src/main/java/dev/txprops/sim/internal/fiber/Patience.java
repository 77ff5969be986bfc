package dev.txprops.sim.internal.fiber;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Tells a slow run from one that has stopped. Running out of it gives no verdict, so the clock decides none. */
final class Patience {
    static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private long since;
    private long beat = -1;

    /** {@code heartbeat} must differ from last time if there has been any progress. */
    boolean isOver(long heartbeat) {
        long now = System.nanoTime();
        if (beat != heartbeat) {
            beat = heartbeat;
            since = now;
        }
        return now - since > TimeUnit.MILLISECONDS.toNanos(Long.getLong("txprops.patienceMillis", 10_000))
                && !underDebugger();
    }

    private static boolean underDebugger() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.contains("jdwp"));
    }
}

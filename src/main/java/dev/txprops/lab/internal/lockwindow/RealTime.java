package dev.txprops.lab.internal.lockwindow;

import dev.txprops.port.Clock;
import dev.txprops.sim.Inconclusive;
import java.time.Duration;

/** The {@link Clock} of a real process. */
final class RealTime {
    private RealTime() {}

    static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new Inconclusive("the lab was interrupted");
        }
    }
}

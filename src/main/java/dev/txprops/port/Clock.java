package dev.txprops.port;

import java.time.Duration;

/** Time that a protocol can wait on. It is virtual in the simulator. */
@FunctionalInterface
public interface Clock {
    /** Returns once at least {@code duration} has passed. */
    void sleep(Duration duration);

    /** Repeats {@code call}, with a short sleep in between, until it ends without {@link OutcomeUnknown}. */
    default void untilAnswered(Runnable call) {
        while (true) {
            try {
                call.run();
                return;
            } catch (OutcomeUnknown unanswered) {
                sleep(Duration.ofMillis(100));
            }
        }
    }
}

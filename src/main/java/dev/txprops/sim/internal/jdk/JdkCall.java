package dev.txprops.sim.internal.jdk;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One call of an {@link Intercepted} method, as {@link Hook#enter} passes it on. */
record JdkCall(
        Intercepted kind,
        @Nullable Object self,
        @Nullable Object first,
        @Nullable Object second,
        @Nullable Object sync) {
    static JdkCall of(@Nullable Object[] parts) {
        return new JdkCall(
                Intercepted.ALL.get((Integer) Objects.requireNonNull(parts[0])),
                parts[1],
                parts[2],
                parts[3],
                parts[4]);
    }

    <T> T self(Class<T> type) {
        return type.cast(Objects.requireNonNull(self));
    }

    <T> T first(Class<T> type) {
        return type.cast(Objects.requireNonNull(first));
    }

    /** Null if the method has none. */
    @Nullable
    Duration timeout() {
        return first instanceof Long time && second instanceof TimeUnit unit
                ? Duration.ofNanos(unit.toNanos(time))
                : null;
    }
}

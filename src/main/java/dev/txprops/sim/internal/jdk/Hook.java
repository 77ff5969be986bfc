package dev.txprops.sim.internal.jdk;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What rewritten code calls. A copy of this class is defined inside the JDK, where every class can see it, so it may
 * use nothing but the JDK.
 */
public final class Hook {
    /** The first three of {@link Intercepted}, which this class cannot name. */
    private static final int MILLIS = 0;

    private static final int NANOS = 1;
    private static final int SLEEP = 2;

    /** Gives the interceptor of this thread's run, or null. */
    public static volatile Supplier<@Nullable Function<@Nullable Object[], @Nullable Object>> interceptors = () -> null;

    private Hook() {}

    /** Returns the method's result, or null to let the JDK carry on. */
    public static @Nullable Object enter(
            int kind, @Nullable Object self, @Nullable Object first, @Nullable Object second, @Nullable Object sync) {
        Function<@Nullable Object[], @Nullable Object> interceptor = interceptors.get();
        return interceptor == null ? null : interceptor.apply(new Object[] {kind, self, first, second, sync});
    }

    public static long currentTimeMillis() {
        return enter(MILLIS, null, null, null, null) instanceof Long millis ? millis : System.currentTimeMillis();
    }

    public static long nanoTime() {
        return enter(NANOS, null, null, null, null) instanceof Long nanos ? nanos : System.nanoTime();
    }

    public static void sleep(long millis) throws InterruptedException {
        sleep(millis, 0);
    }

    public static void sleep(long millis, int nanos) throws InterruptedException {
        if (millis < 0
                || enter(SLEEP, null, millis + (nanos > 0 && millis < Long.MAX_VALUE ? 1 : 0), null, null) == null) {
            Thread.sleep(millis, nanos);
        }
    }

    public static void sleep(Duration duration) throws InterruptedException {
        if (!duration.isNegative()) {
            sleep(TimeUnit.MILLISECONDS.convert(duration), duration.toNanosPart() % 1_000_000);
        }
    }
}

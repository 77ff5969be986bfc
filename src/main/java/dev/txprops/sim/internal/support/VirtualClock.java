package dev.txprops.sim.internal.support;

import java.time.Instant;
import java.time.ZoneId;
import java.util.function.LongSupplier;

/** Virtual time as a {@code java.time.Clock}. */
public final class VirtualClock extends java.time.Clock {
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    private final LongSupplier millis;
    private final ZoneId zone;

    public VirtualClock(LongSupplier millis, ZoneId zone) {
        this.millis = millis;
        this.zone = zone;
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public java.time.Clock withZone(ZoneId zone) {
        return new VirtualClock(millis, zone);
    }

    @Override
    public Instant instant() {
        return START.plusMillis(millis.getAsLong());
    }
}

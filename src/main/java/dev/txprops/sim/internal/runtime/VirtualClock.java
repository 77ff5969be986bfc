package dev.txprops.sim.internal.runtime;

import java.time.Instant;
import java.time.ZoneId;

/** Virtual time as a {@code java.time.Clock}. */
public final class VirtualClock extends java.time.Clock {
    private static final Instant START = Instant.parse("2000-01-01T00:00:00Z");

    private final Engine engine;
    private final ZoneId zone;

    public VirtualClock(Engine engine, ZoneId zone) {
        this.engine = engine;
        this.zone = zone;
    }

    @Override
    public ZoneId getZone() {
        return zone;
    }

    @Override
    public java.time.Clock withZone(ZoneId zone) {
        return new VirtualClock(engine, zone);
    }

    @Override
    public Instant instant() {
        return START.plusMillis(engine.timers().now());
    }
}

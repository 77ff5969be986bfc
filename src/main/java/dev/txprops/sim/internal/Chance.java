package dev.txprops.sim.internal;

import dev.txprops.port.Ids;
import java.util.Random;

/** Repeatable random numbers and identifiers. Drawing one changes what the next actor draws, so it is a write. */
@SuppressWarnings("serial")
final class Chance extends Random implements Ids {
    private final Engine engine;
    private final long resource;
    private int ids;

    Chance(Engine engine) {
        super(0);
        this.engine = engine;
        this.resource = engine.newResource();
    }

    @Override
    public String next() {
        engine.writes |= resource;
        return "id-" + ++ids;
    }

    @Override
    protected int next(int bits) {
        engine.writes |= resource;
        return super.next(bits);
    }
}

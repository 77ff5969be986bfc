package dev.txprops.sim.internal.node;

import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Task;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An object in a node's memory. */
final class PerLife<T> implements Supplier<T> {
    private final Engine engine;
    private final SimNode node;
    private final Supplier<T> factory;
    private @Nullable T value;
    private boolean building;
    /** A digest of what the factory read, and so may have kept in the object; 0 if it read nothing. */
    private long origin;

    PerLife(Engine engine, SimNode node, Supplier<T> factory) {
        this.engine = engine;
        this.node = node;
        this.factory = factory;
        engine.expose(factory);
        engine.fingerprint().include(() -> building ? 2 : value == null ? 0 : 1 + origin);
        node.host.onCrash(() -> {
            value = null;
            building = false;
        });
    }

    @Override
    public T get() {
        boolean existed = value != null;
        T object = value();
        // Whoever holds the object may change it, and a pass may be waiting for that.
        if (existed && !engine.isInPass()) {
            node.host.stateChanged();
        }
        return object;
    }

    T value() {
        Task user = engine.actor("use a node's memory");
        node.host.memory().write();
        if (building) {
            // The factory is taking steps for another task.
            node.await(node.name() + " has started", () -> !building);
        }
        if (value == null) {
            building = true;
            try {
                engine.fingerprint().share();
                long knew = engine.fingerprint().author();
                value = factory.get();
                long knows = engine.fingerprint().author();
                origin = knows == knew ? 0 : knows;
            } finally {
                building = false;
                engine.fingerprint().share();
            }
        }
        if (origin != 0) {
            engine.fingerprint().learn(origin);
        }
        if (user.host() != node.host || engine.fingerprint().isOn()) {
            // No footprint or fingerprint accounts for what this user does with it.
            engine.expose(value);
        }
        return value;
    }
}

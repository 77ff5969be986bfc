package dev.txprops.sim.internal;

import dev.txprops.sim.History;
import dev.txprops.sim.internal.model.Digest;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Resource;
import dev.txprops.sim.internal.support.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A list of outcomes that survives crashes. */
final class SimHistory<T> implements History<T> {
    private final Engine engine;
    private final String name;
    private final Resource resource;
    private final List<T> entries = new ArrayList<>();
    private final List<T> view = Collections.unmodifiableList(entries);

    SimHistory(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        this.resource = engine.newResource();
        resource.knownBy(() -> true, () -> Digest.ofValue(entries));
        engine.show(state -> state.tables()
                .add(new State.Table(
                        name,
                        "history",
                        List.of("entry"),
                        entries.stream()
                                .map(entry -> List.of(Values.text(entry)))
                                .toList())));
    }

    @Override
    public void add(T entry) {
        engine.actor("add to a history");
        entries.add(entry);
        engine.expose(entry);
        resource.change();
        resource.wakePasses();
        engine.note(() -> name + ": " + Values.text(entry));
    }

    @Override
    public List<T> entries() {
        resource.read();
        return view;
    }
}

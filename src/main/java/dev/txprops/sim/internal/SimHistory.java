package dev.txprops.sim.internal;

import dev.txprops.sim.History;
import dev.txprops.sim.internal.model.State;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A list of outcomes that survives crashes. */
final class SimHistory<T> implements History<T> {
    private final Engine engine;
    private final String name;
    private final long resource;
    private final List<T> entries = new ArrayList<>();
    private final List<T> view = Collections.unmodifiableList(entries);

    SimHistory(Engine engine, String name) {
        this.engine = engine;
        this.name = name;
        this.resource = engine.newResource();
        engine.inspectables.add(state -> state.tables()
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
        engine.changed(resource);
        engine.note(() -> name + ": " + Values.text(entry));
    }

    @Override
    public List<T> entries() {
        engine.reads |= resource;
        return view;
    }
}

package dev.txprops.sim.internal.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The world between two steps: committed data, and what is held. */
public record State(List<Table> tables, List<Hold> holds, List<Actor> actors) {
    public static final State UNKNOWN = new State(List.of(), List.of(), List.of());

    /** A SQL table, the keys of a key-value store, the effects received, or a history. */
    public record Table(String store, String name, List<String> columns, List<List<String>> rows) {}

    /** A lock, a lease, a watch or a highlighted condition that is in force on a lane. */
    public record Hold(String lane, String label) {}

    /** A live task, under the name that choices give it, with the step that it could take now. */
    public record Actor(
            String name, String lane, String node, @Nullable Step next) {}
}

package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A step while it is being taken. */
final class Entry {
    final Choice choice;
    private final Operation operation;
    private final String lane;
    private Supplier<String> result = () -> "";
    private List<Supplier<String>> notes = List.of();
    State state = State.UNKNOWN;
    boolean inTransaction;

    /** The resources that it changed. */
    long changes;

    Entry(Choice choice, String lane, Operation operation) {
        this.choice = choice;
        this.lane = lane;
        this.operation = operation;
    }

    void result(Supplier<String> result) {
        this.result = result;
    }

    void note(Supplier<String> note) {
        if (notes.isEmpty()) {
            notes = new ArrayList<>();
        }
        notes.add(note);
    }

    Step toStep() {
        StackTraceElement origin = operation.origin;
        return new Step(
                choice,
                operation.kind,
                lane,
                operation.target,
                operation.text.get(),
                result.get(),
                notes.stream().map(Supplier::get).toList(),
                origin == null ? "" : Frames.method(origin),
                origin == null ? "" : Frames.place(origin),
                state,
                inTransaction);
    }
}

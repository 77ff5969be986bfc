package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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

    Step.Kind kind() {
        return operation.kind;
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

    /**
     * The lines that ran statements of more than one sort. Such a line is in a helper, and says less of a step than its
     * caller does.
     */
    static Set<StackTraceElement> helpers(List<Entry> entries) {
        Map<StackTraceElement, String> sorts = new HashMap<>();
        Set<StackTraceElement> helpers = new HashSet<>();
        for (Entry entry : entries) {
            Operation operation = entry.operation;
            if (!operation.origin.isEmpty()
                    && (operation.kind == Step.Kind.SQL || operation.kind == Step.Kind.KEY_VALUE)) {
                String sort = operation.text.get().replaceAll("'[^']*'|-?\\d+", "");
                for (StackTraceElement frame : operation.origin) {
                    if (!sorts.computeIfAbsent(frame, unused -> sort).equals(sort)) {
                        helpers.add(frame);
                    }
                }
            }
        }
        return helpers;
    }

    Step toStep() {
        return toStep(Set.of());
    }

    Step toStep(Set<StackTraceElement> helpers) {
        StackTraceElement origin = operation.origin.isEmpty()
                ? null
                : operation.origin.stream()
                        .filter(frame -> !helpers.contains(frame))
                        .findFirst()
                        .orElse(operation.origin.get(0));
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
                origin == null ? "" : Frames.caller(origin, operation.origin),
                state,
                inTransaction);
    }
}

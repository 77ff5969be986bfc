package dev.txprops.sim.internal.recording;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.support.Frames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A step while it is being taken. */
public final class Entry {
    public final Choice choice;
    private final Step.Kind kind;
    private final String target;
    private final Supplier<String> text;
    private final List<StackTraceElement> stack;
    private final String lane;
    private Supplier<String> result = () -> "";
    private List<Supplier<String>> notes = List.of();
    public State state = State.UNKNOWN;
    public boolean inTransaction;

    /** The resources that it changed. */
    public long changes;

    /** {@code stack} has the frames of the user's code that took the step, the innermost first. */
    public Entry(
            Choice choice,
            String lane,
            Step.Kind kind,
            String target,
            Supplier<String> text,
            List<StackTraceElement> stack) {
        this.choice = choice;
        this.lane = lane;
        this.kind = kind;
        this.target = target;
        this.text = text;
        this.stack = stack;
    }

    public Step.Kind kind() {
        return kind;
    }

    public void result(Supplier<String> result) {
        this.result = result;
    }

    public void note(Supplier<String> note) {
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
            if (!entry.stack.isEmpty() && (entry.kind == Step.Kind.SQL || entry.kind == Step.Kind.KEY_VALUE)) {
                String sort = entry.text.get().replaceAll("'[^']*'|-?\\d+", "");
                for (StackTraceElement frame : entry.stack) {
                    if (!sorts.computeIfAbsent(frame, unused -> sort).equals(sort)) {
                        helpers.add(frame);
                    }
                }
            }
        }
        return helpers;
    }

    public Step toStep() {
        return toStep(Set.of());
    }

    Step toStep(Set<StackTraceElement> helpers) {
        StackTraceElement origin = stack.isEmpty()
                ? null
                : stack.stream()
                        .filter(frame -> !helpers.contains(frame))
                        .findFirst()
                        .orElse(stack.get(0));
        return new Step(
                choice,
                kind,
                lane,
                target,
                text.get(),
                result.get(),
                notes.stream().map(Supplier::get).toList(),
                origin == null ? "" : Frames.method(origin),
                origin == null ? "" : Frames.place(origin),
                origin == null ? "" : Frames.caller(origin, stack),
                state,
                inTransaction);
    }
}

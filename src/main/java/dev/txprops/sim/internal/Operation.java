package dev.txprops.sim.internal;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The step that a task is about to take, and the faults that could strike it instead. */
final class Operation {

    final Step.Kind kind;
    final String target;
    final Supplier<String> text;
    List<Move> faults = List.of();
    BooleanSupplier possible = () -> true;
    Supplier<String> obstacle = () -> "";

    @Nullable
    StackTraceElement origin;

    private List<Choice> risks = List.of();

    Operation(Step.Kind kind, String target, Supplier<String> text) {
        this.kind = kind;
        this.target = target;
        this.text = text;
    }

    /** Offers those of {@code moves} that {@code node} allows. */
    Operation risking(SimNode node, Move... moves) {
        if (!node.faults.isEmpty()) {
            faults = new ArrayList<>(moves.length);
            for (Move move : moves) {
                if (node.faults.contains(move.fault())) {
                    faults.add(move);
                }
            }
        }
        return this;
    }

    /** The choice of one of the {@link #faults}. It is made once, and offered at each step for as long as the task waits. */
    Choice risk(Task task, int index) {
        if (risks.isEmpty()) {
            risks = new ArrayList<>(faults.size());
            faults.forEach(move -> risks.add(new Choice(task.name, move)));
        }
        return risks.get(index);
    }

    /** Holds the step back until {@code possible}; {@code obstacle} completes "waits for ...". */
    Operation onlyWhen(BooleanSupplier possible, Supplier<String> obstacle) {
        this.possible = possible;
        this.obstacle = obstacle;
        return this;
    }
}

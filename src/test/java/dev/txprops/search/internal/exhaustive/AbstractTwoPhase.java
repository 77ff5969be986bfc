package dev.txprops.search.internal.exhaustive;

import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Gray and Lamport's TwoPhase specification. Each action is an actor, and is disabled where it would change nothing. */
final class AbstractTwoPhase {
    private final World world;
    private final List<Variable> variables = new ArrayList<>();

    AbstractTwoPhase(World world, int resourceManagers) {
        this.world = world;
        // The Commit, Abort and Prepared messages are sent exactly when these variables change, so they share them.
        Variable tmState = new Variable();
        List<Variable> tmPrepared = new ArrayList<>();
        for (int i = 0; i < resourceManagers; i++) {
            Variable rmState = new Variable();
            Variable preparedMessage = new Variable();
            Variable heard = new Variable();
            tmPrepared.add(heard);
            action("TMRcvPrepared", () -> tmState.is("init") && preparedMessage.is("sent"), () -> heard.set("yes"));
            action("RMPrepare", () -> rmState.is("init"), () -> {
                rmState.set("prepared");
                preparedMessage.set("sent");
            });
            action("RMChooseToAbort", () -> rmState.is("init"), () -> rmState.set("aborted"));
            action("RMRcvCommitMsg", () -> tmState.is("committed"), () -> rmState.set("committed"));
            action(
                    "RMRcvAbortMsg",
                    () -> tmState.is("aborted") && !rmState.is("aborted"),
                    () -> rmState.set("aborted"));
        }
        action(
                "TMCommit",
                () -> tmState.is("init") && tmPrepared.stream().allMatch(heard -> heard.is("yes")),
                () -> tmState.set("committed"));
        action("TMAbort", () -> tmState.is("init"), () -> tmState.set("aborted"));
    }

    /** No action can change anything a second time, so each actor takes one step at most. */
    private void action(String name, BooleanSupplier enabled, Runnable effect) {
        Node node = world.node(name);
        node.actor(name, () -> {
            node.await(name, enabled);
            effect.run();
        });
    }

    @Override
    public String toString() {
        return variables.stream().map(Variable::get).toList().toString();
    }

    private final class Variable {
        private final History<String> values = world.history("variable");

        Variable() {
            variables.add(this);
        }

        String get() {
            return values.entries().isEmpty()
                    ? "init"
                    : values.entries().get(values.entries().size() - 1);
        }

        boolean is(String value) {
            return get().equals(value);
        }

        void set(String value) {
            values.add(value);
        }
    }
}

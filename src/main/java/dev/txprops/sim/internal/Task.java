package dev.txprops.sim.internal;

import dev.txprops.sim.Block;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One flow of control: an actor, a background pass, or the handler of one call. */
final class Task {
    final String name;
    final String lane;
    final SimNode node;
    final Block body;
    final Choice step;

    /** The task at the root of the chain of calls. */
    Task strand = this;

    /** The step that it offers; null while it runs or is suspended. */
    @Nullable
    Operation pending;

    /** Why it is suspended; null if it is not, or if it is a pass with nothing to do. */
    @Nullable
    Supplier<String> waitsFor;

    /** Null until it first runs. A message in flight has a step to offer but no thread. */
    @Nullable
    Carrier carrier;

    /** What follows if its node crashes under it. */
    Runnable onCrash = () -> {};

    Move chosen = Move.STEP;
    /** Whether it is a late or duplicated call that is still in flight, and so may outlast any timer. */
    boolean straggling;

    boolean ended;
    boolean killed;
    boolean metFault;
    int killsThrown;
    int lastStep;
    private int calls;

    Task(String name, String lane, SimNode node, Block body) {
        this.name = name;
        this.lane = lane;
        this.node = node;
        this.body = body;
        this.step = new Choice(name, Move.STEP);
    }

    /** Names the handler of this task's next call. */
    String nextCall() {
        return name + "/" + ++calls;
    }

    /** Names a message that leaves this task and goes on as a strand of its own. */
    String nextMessage() {
        return nextCall().replace('/', '.');
    }
}

package dev.txprops.sim.internal.node;

import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.runtime.Events;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Offers the crash of each node that allows it. */
public final class Crashes implements Events {
    private final Map<String, SimNode> nodes = new LinkedHashMap<>();

    public void add(SimNode node) {
        nodes.put(node.name(), node);
    }

    @Override
    public void offerFaults(List<Choice> choices) {
        for (SimNode node : nodes.values()) {
            if (node.host.isActive() && node.host.allows(Fault.CRASH)) {
                choices.add(new Choice(node.name(), Move.CRASH));
            }
        }
    }

    @Override
    public @Nullable Event event(Choice choice) {
        SimNode node = nodes.get(choice.actor());
        return node != null && choice.move() == Move.CRASH
                ? new Event(node.name(), Step.Kind.CRASH, "crashes and restarts", node::crash)
                : null;
    }
}

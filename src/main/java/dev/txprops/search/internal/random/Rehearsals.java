package dev.txprops.search.internal.random;

import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Violation;
import java.util.IdentityHashMap;
import java.util.List;

/** Learns how long a workload's runs are, from one on the default schedule with no fault and no invariant. */
public final class Rehearsals {
    private static final int MOST_REMEMBERED = 256;

    private final Simulator simulator;
    /** By identity: what is remembered must never change a run, whatever the workload's own equals says. */
    private final IdentityHashMap<Object, Integer> lengths = new IdentityHashMap<>();

    public Rehearsals(Simulator simulator) {
        this.simulator = simulator;
    }

    /** How many choices the run makes while faults may still strike. */
    public int length(Workload workload, Rules rules) {
        if (lengths.size() == MOST_REMEMBERED) {
            lengths.clear();
        }
        Rules bare = rules.checking(Violation.NO_EXCEPTION).withMaxFaults(0).ignoringSeen(condition -> true);
        return lengths.computeIfAbsent(
                workload.value(),
                value -> simulator
                        .run(workload.wiring(), bare, new Replay(List.of(), rules.stepLimit() / 2 - 1))
                        .schedule()
                        .size());
    }
}

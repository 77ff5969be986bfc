package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The trace of a run, while it is being written. */
final class Recording implements Trace {
    final List<Entry> entries = new ArrayList<>();
    final Map<String, Boolean> sometimes = new LinkedHashMap<>();
    final Set<Fault> declaredFaults = EnumSet.noneOf(Fault.class);
    final Set<String> remarks = new LinkedHashSet<>();
    final List<Choice> schedule = new ArrayList<>();
    final List<Option> options = new ArrayList<>();
    List<String> invariants = List.of();
    State start = State.UNKNOWN;

    @Nullable
    Violation violation;

    @Override
    public List<Step> steps() {
        return entries.stream().map(Entry::toStep).toList();
    }

    @Override
    public List<Choice> choices() {
        return entries.stream().map(entry -> entry.choice).toList();
    }

    @Override
    public List<Choice> schedule() {
        return List.copyOf(schedule);
    }

    @Override
    public @Nullable Violation violation() {
        return violation;
    }

    @Override
    public List<Option> options() {
        return List.copyOf(options);
    }

    @Override
    public State start() {
        return start;
    }

    @Override
    public List<String> invariants() {
        return invariants;
    }

    @Override
    public Map<String, Boolean> sometimes() {
        return Collections.unmodifiableMap(sometimes);
    }

    @Override
    public Set<Fault> declaredFaults() {
        return Collections.unmodifiableSet(declaredFaults);
    }

    @Override
    public Set<String> remarks() {
        return Collections.unmodifiableSet(remarks);
    }
}

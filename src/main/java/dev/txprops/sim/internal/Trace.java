package dev.txprops.sim.internal;

import dev.txprops.sim.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What happened in one run. Text is built only when asked for, as most runs are never read. */
public final class Trace {
    /** A choice that was open where a detailed run was cut short. */
    public record Option(Choice choice, String description) {}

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

    Trace() {}

    /** The steps up to the violation. Of an endless run: the way into the loop, and one turn of it. */
    public List<Step> steps() {
        return entries.stream().map(Entry::toStep).toList();
    }

    /** The choice behind each of {@link #steps}. */
    public List<Choice> choices() {
        return entries.stream().map(entry -> entry.choice).toList();
    }

    /** The choices that make {@link Replay} repeat this run. */
    public List<Choice> schedule() {
        return List.copyOf(schedule);
    }

    public @Nullable Violation violation() {
        return violation;
    }

    /** What could have happened next, if the run was detailed and cut short. The default choice is first. */
    public List<Option> options() {
        return List.copyOf(options);
    }

    /** The world before the first step, if the run was detailed. */
    public State start() {
        return start;
    }

    /** The names of the invariants that were checked. */
    public List<String> invariants() {
        return invariants;
    }

    /** Each {@code sometimes} condition, and whether this run saw it. */
    public Map<String, Boolean> sometimes() {
        return Collections.unmodifiableMap(sometimes);
    }

    /** The faults that the scenario or one of its nodes allows. */
    public Set<Fault> declaredFaults() {
        return Collections.unmodifiableSet(declaredFaults);
    }

    /** What a reader must know about how far the verdict carries. */
    public Set<String> remarks() {
        return Collections.unmodifiableSet(remarks);
    }
}

package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Determinism;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Footprint;
import dev.txprops.sim.internal.model.Merging;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a search: it goes back to a fork, makes the next choice there, and goes on for as long as it meets news. */
final class Probe implements Scheduler, Merging {
    /** Null for the first run. */
    final @Nullable Fork from;

    /** From that fork on: the choices made, what each touched, and where each led. */
    final List<Choice> taken = new ArrayList<>();

    final List<Footprint> footprints = new ArrayList<>();
    final List<Frontier.Visit> visits = new ArrayList<>();

    /** What this run read that the search had left out of its fingerprints. */
    final Set<String> newFacts = new HashSet<>();

    private final Frontier frontier;
    private final Predicate<String> late;
    private final List<Fork> path = new ArrayList<>();
    private LongSupplier fingerprint = () -> 0;
    private @Nullable Fork current;
    private int picks;

    Probe(Frontier frontier, @Nullable Fork from, Predicate<String> late) {
        this.frontier = frontier;
        this.from = from;
        this.late = late;
        for (Fork fork = from; fork != null; fork = fork.parent) {
            path.add(fork);
        }
        Collections.reverse(path);
    }

    @Override
    public @Nullable Choice pick(List<Choice> enabled) {
        Fork fork = picks < path.size() ? retraced(enabled) : discovered(List.copyOf(enabled));
        if (++picks < path.size()) {
            return path.get(picks).via;
        }
        if (fork.open.isEmpty()) {
            return null;
        }
        current = fork;
        taken.add(fork.next());
        return fork.next();
    }

    private Fork retraced(List<Choice> enabled) {
        Fork fork = path.get(picks);
        if (!fork.enabled.equals(enabled)) {
            throw Determinism.broken(fork.steps + 1, fork.enabled, enabled);
        }
        return fork;
    }

    private Fork discovered(List<Choice> enabled) {
        Frontier.Visit visit = new Frontier.Visit(enabled, fingerprint.getAsLong());
        visits.add(visit);
        int last = taken.size() - 1;
        return current == null
                ? frontier.fork(null, Choice.FINISH, Footprint.GLOBAL, visit)
                : frontier.fork(current, taken.get(last), footprints.get(last), visit);
    }

    @Override
    public void took(Footprint footprint) {
        if (current != null) {
            footprints.add(footprint);
        }
    }

    @Override
    public boolean startsLate(String actor) {
        return late.test(actor);
    }

    @Override
    public @Nullable Merging merging() {
        return frontier.merging ? this : null;
    }

    @Override
    public Map<Long, OptionalLong> contents() {
        return frontier.contents;
    }

    @Override
    public void fingerprintWith(LongSupplier fingerprint) {
        this.fingerprint = fingerprint;
    }

    @Override
    public boolean isChecked() {
        // An invariant that reads the clock changes what can happen next, so then none may be skipped.
        return picks < path.size() && !matters(TIME);
    }

    @Override
    public boolean matters(String fact) {
        return frontier.facts.contains(fact);
    }

    @Override
    public void read(String fact) {
        if (!matters(fact)) {
            newFacts.add(fact);
        }
    }
}

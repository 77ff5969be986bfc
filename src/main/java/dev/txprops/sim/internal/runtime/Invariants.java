package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.Block;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.model.Footprint;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The claims about a run, and when each is due to be checked. */
public final class Invariants {
    private static final class Claim {
        final String name;
        final Block check;

        /** What it read last time; 0 if it has not run, or read no handle. */
        long reads;

        Claim(String name, Block check) {
            this.name = name;
            this.check = check;
        }

        boolean isDue(long changes) {
            return reads == 0 || (reads & changes) != 0;
        }
    }

    private final Engine engine;
    private final Set<String> names = new LinkedHashSet<>();
    private final List<Claim> always = new ArrayList<>();
    private final List<Claim> eventually = new ArrayList<>();
    private final List<Claim> sometimes = new ArrayList<>();

    Invariants(Engine engine) {
        this.engine = engine;
    }

    public void always(String name, Block check) {
        add(always, name, check);
    }

    public void eventually(String name, Block check) {
        add(eventually, name, check);
    }

    public void sometimes(String name, BooleanSupplier condition) {
        engine.requireWiring();
        Map<String, Boolean> seen = engine.trace.sometimes;
        seen.put(name, false);
        if (!engine.rules().seen().test(name)) {
            sometimes.add(new Claim(
                    name, () -> seen.put(name, seen.getOrDefault(name, false) || condition.getAsBoolean())));
        }
    }

    private void add(List<Claim> claims, String name, Block check) {
        engine.requireWiring();
        names.add(name);
        String only = engine.rules().invariant();
        if (only == null || only.equals(name)) {
            claims.add(new Claim(name, check));
        }
    }

    void requireSome() {
        if (names.isEmpty()) {
            throw new Inconclusive(
                    "the scenario has no invariants, so nothing could fail; add one with World.always or World.eventually");
        }
        String only = engine.rules().invariant();
        if (only != null
                && !names.contains(only)
                && !only.equals(Violation.NO_EXCEPTION)
                && !only.equals(Violation.EVERY_ACTOR_ENDS)) {
            throw new Inconclusive("the scenario has no invariant named \"" + only + "\"; it has " + names
                    + ". Declare each invariant in every run, whatever the workload.");
        }
        engine.trace.invariants = only == null ? List.copyOf(names) : List.of(only);
    }

    @Nullable
    Violation afterStep(long changes) {
        firstBroken(sometimes, changes);
        return firstBroken(always, changes);
    }

    /** Also looks once more at every {@code always}, in case one read a plain variable beside its handles. */
    @Nullable
    Violation atTheEnd() {
        Violation broken = firstBroken(always, Footprint.EVERYTHING);
        return broken != null ? broken : firstBroken(eventually, Footprint.EVERYTHING);
    }

    /** Blames a run that cannot end on the first {@code eventually} that is left unmet. */
    Violation neverEnding(List<String> why, int loopLength) {
        Violation unmet = firstBroken(eventually, Footprint.EVERYTHING);
        return unmet == null
                ? new Violation(Violation.EVERY_ACTOR_ENDS, why, loopLength)
                : new Violation(
                        unmet.invariant(),
                        Stream.concat(unmet.details().stream(), why.stream()).toList(),
                        loopLength);
    }

    private @Nullable Violation firstBroken(List<Claim> claims, long changes) {
        for (Claim claim : claims) {
            if (claim.isDue(changes)) {
                engine.accesses.reads = 0;
                try {
                    claim.check.run();
                } catch (AssertionError broken) {
                    String values = Objects.requireNonNullElse(broken.getMessage(), broken.toString());
                    return new Violation(claim.name, values.strip().lines().toList(), 0);
                } catch (Exception | LinkageError failure) {
                    throw engine.mistake(
                            "the check \"" + claim.name + "\" itself failed, which is not the same as being false: "
                                    + String.join("\n", Frames.describe(failure)));
                }
                claim.reads = engine.accesses.reads;
            }
        }
        return null;
    }
}

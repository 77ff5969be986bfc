package dev.txprops.check.internal;

import dev.txprops.io.internal.Excerpt;
import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How much of a saved case a replay really ran. Mended code takes other steps, so a replay skips the choices that have
 * become impossible; but one that passes after skipping a whole actor has tested nothing.
 *
 * @param doubt why a replay that broke nothing is no verdict; null if it is one
 * @param notes the saved faults that found no step to strike, and a saved invariant that is gone
 */
public record Fidelity(@Nullable String doubt, List<String> notes) {
    private static final int LONGEST_LIST = 400;
    private static final Set<String> BUILT_IN = Set.of(Violation.NO_EXCEPTION, Violation.EVERY_ACTOR_ENDS);
    private static final String CURE = ", so the replay says nothing about the bug. Check the scenario again with the"
            + " bug in place, and keep the new file.";

    public static Fidelity of(Finding finding) {
        Trace trace = finding.trace();
        if (trace.violation() != null) {
            return new Fidelity(null, List.of());
        }
        List<Choice> saved = finding.saved().schedule();
        Set<String> gone = actors(saved);
        gone.removeAll(actors(trace.schedule()));
        if (!gone.isEmpty()) {
            return doubting("the file names actors that take no step now (" + listed(gone) + ")");
        }
        List<Choice> unfired =
                new ArrayList<>(saved.stream().filter(Choice::isFault).toList());
        trace.schedule().stream().filter(Choice::isFault).forEach(unfired::remove);
        Set<Fault> forbidden = new LinkedHashSet<>();
        unfired.forEach(choice -> forbidden.add(choice.move().fault()));
        forbidden.removeAll(trace.declaredFaults());
        if (!forbidden.isEmpty()) {
            return doubting("the file needs faults that the scenario no longer allows (" + listed(forbidden) + ")");
        }
        List<String> notes = new ArrayList<>();
        if (!unfired.isEmpty()) {
            notes.add("a saved fault never fired (" + listed(unfired)
                    + "), so this run was gentler than the one in the file");
        }
        String broken = finding.saved().invariant();
        if (!trace.invariants().contains(broken) && !BUILT_IN.contains(broken)) {
            notes.add("the invariant that the file broke (" + listed(List.of(broken))
                    + ") was not checked; unless it was only renamed, nothing guards against this bug now");
        }
        return new Fidelity(null, notes);
    }

    /** The doubt, or else the notes. */
    public List<String> remarks() {
        return doubt == null ? notes : List.of("inconclusive: " + doubt);
    }

    private static Fidelity doubting(String why) {
        return new Fidelity(why + CURE, List.of());
    }

    private static Set<String> actors(List<Choice> schedule) {
        return schedule.stream()
                .map(Choice::strand)
                // A message is named after its sender, and a later life after the first: both may come and go.
                .map(actor -> actor.replaceFirst("[.# ][\\d.# ]*\\d$", ""))
                .filter(actor -> !actor.isEmpty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    private static String listed(Collection<?> things) {
        return Excerpt.of(
                things.stream().map(thing -> "\"" + thing + "\"").collect(Collectors.joining(", ")), LONGEST_LIST);
    }
}

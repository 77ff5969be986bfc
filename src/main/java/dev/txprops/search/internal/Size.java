package dev.txprops.search.internal;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * How much a reader has to take in. Sizes compare field by field.
 *
 * @param switches how often the story moves from one actor to another; a call stays with its caller
 * @param disorder how many pairs of actors first appear against the order of their names
 * @param drift how far the faults are from where they read best: a pause just before what it wakes, any other
 *     fault just after what made it matter
 * @param oddness how much else there is to explain: actors that start late, and faults of a kind that has a plainer one
 */
public record Size(int steps, int faults, int switches, int disorder, int drift, int oddness)
        implements Comparable<Size> {
    private static final List<Move> MOVES = List.of(Move.values());
    private static final Comparator<Size> ORDER = Comparator.comparingInt(Size::steps)
            .thenComparingInt(Size::faults)
            .thenComparingInt(Size::switches)
            .thenComparingInt(Size::disorder)
            .thenComparingInt(Size::drift)
            .thenComparingInt(Size::oddness);

    public static Size of(Trace trace) {
        return of(trace.choices(), (int) trace.schedule().stream()
                .filter(choice -> choice.move() == Move.START)
                .count());
    }

    public static Size of(List<Choice> choices) {
        return of(choices, 0);
    }

    private static Size of(List<Choice> choices, int lateStarts) {
        List<String> cast = new ArrayList<>();
        String last = "";
        int faults = 0;
        int switches = 0;
        int disorder = 0;
        int drift = 0;
        int oddness = lateStarts * MOVES.size();
        for (int i = 0; i < choices.size(); i++) {
            Choice choice = choices.get(i);
            faults += choice.isFault() ? 1 : 0;
            drift += choice.move() == Move.PAUSE ? choices.size() - i : choice.isFault() ? i : 0;
            // Move lists the plainer faults first.
            oddness += choice.isFault() ? MOVES.indexOf(choice.move()) : 0;
            String strand = choice.strand();
            if (!strand.isEmpty() && !strand.equals(last)) {
                switches += last.isEmpty() ? 0 : 1;
                last = strand;
                if (!cast.contains(strand)) {
                    disorder += (int) cast.stream()
                            .filter(earlier -> earlier.compareTo(strand) > 0)
                            .count();
                    cast.add(strand);
                }
            }
        }
        return new Size(choices.size(), faults, switches, disorder, drift, oddness);
    }

    @Override
    public int compareTo(Size other) {
        return ORDER.compare(this, other);
    }
}

package dev.txprops.sim.internal.serial;

import java.util.ArrayList;
import java.util.List;

/**
 * A plan for making requests one at a time.
 *
 * @param requests their positions in the wiring; one may be missing or repeated
 * @param gaps what happens before each of the first few; before the rest, other work comes to {@link Gap#REST}
 */
public record Order(List<Integer> requests, List<Gap> gaps) {
    /** What happens between two requests. Other work is whatever is not a request, such as a background pass. */
    public enum Gap {
        /** Other work runs until it has nothing left to do. */
        REST,
        /** The next request begins before the other work goes on. */
        NOTHING,
        /** As {@link #REST}, and time passes until the next timer. */
        TIME
    }

    Gap gap(int turn) {
        return turn < gaps.size() ? gaps.get(turn) : Gap.REST;
    }

    /** Changes the gap before a turn that this plan has left open. */
    Order with(int turn, Gap gap) {
        List<Gap> more = new ArrayList<>(gaps);
        while (more.size() < turn) {
            more.add(Gap.REST);
        }
        more.add(gap);
        return new Order(requests, more);
    }
}

package dev.txprops.report.internal;

import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Something that is there after step {@code from}, and gone after step {@code to}. Step 0 is the start.
 *
 * @param to one past the last step, if it never goes
 */
record Span<T>(T value, int from, int to) {
    /** The life of everything that {@code content} finds in the states of a detailed run, the oldest first. */
    static <T> List<Span<T>> in(Trace trace, Function<State, List<T>> content) {
        List<State> states = Stream.concat(
                        Stream.of(trace.start()), trace.steps().stream().map(Step::state))
                .toList();
        List<Span<T>> spans = new ArrayList<>();
        Map<T, Deque<Integer>> living = new HashMap<>();
        List<T> before = List.of();
        for (int step = 0; step < states.size(); step++) {
            List<T> values = content.apply(states.get(step));
            if (!values.equals(before)) {
                living = carryOver(living, values, spans, step, states.size());
            }
            before = values;
        }
        return spans;
    }

    /** Ends and begins spans. The maps hold, for each value, the places of its living spans in {@code spans}. */
    private static <T> Map<T, Deque<Integer>> carryOver(
            Map<T, Deque<Integer>> living, List<T> values, List<Span<T>> spans, int step, int never) {
        Map<T, Deque<Integer>> next = new HashMap<>();
        for (T value : values) {
            Deque<Integer> places = living.get(value);
            Integer place = places == null ? null : places.poll();
            if (place == null) {
                place = spans.size();
                spans.add(new Span<>(value, step, never));
            }
            next.computeIfAbsent(value, unused -> new ArrayDeque<>(1)).add(place);
        }
        living.forEach((value, gone) ->
                gone.forEach(place -> spans.set(place, new Span<>(value, spans.get(place).from, step))));
        return next;
    }

    boolean covers(int step) {
        return from <= step && step < to;
    }
}

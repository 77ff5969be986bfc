package dev.txprops.report.internal;

import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.List;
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
        for (int step = 0; step < states.size(); step++) {
            List<T> unclaimed = new ArrayList<>(content.apply(states.get(step)));
            for (int i = 0; i < spans.size(); i++) {
                Span<T> span = spans.get(i);
                if (span.to > step && !unclaimed.remove(span.value)) {
                    spans.set(i, new Span<>(span.value, span.from, step));
                }
            }
            for (T value : unclaimed) {
                spans.add(new Span<>(value, step, states.size()));
            }
        }
        return spans;
    }

    boolean covers(int step) {
        return from <= step && step < to;
    }
}

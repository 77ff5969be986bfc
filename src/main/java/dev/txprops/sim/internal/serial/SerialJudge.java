package dev.txprops.sim.internal.serial;

import dev.txprops.sim.Fault;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.model.Violation;
import dev.txprops.sim.internal.serial.Attempt.Kind;
import dev.txprops.sim.internal.serial.Order.Gap;
import dev.txprops.sim.internal.serial.SerialOrders.Outcome;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for a one-at-a-time order that ends as one run did. It starts with the order in which its requests ended. */
final class SerialJudge {
    static final int MOST_RUNS = 10_000;

    /**
     * A turn that an order must have, or may have if the attempt failed.
     *
     * @param answerCounts whether the turn must end as the attempt did
     */
    private record Turn(Attempt attempt, boolean answerCounts) {
        boolean isOptional() {
            return attempt.kind() != Kind.RETURNED;
        }
    }

    private record Miss(List<Turn> turns, Ending ending) {}

    private final Requests run;
    private final Ending ending;
    private final Function<Order, Outcome> orders;
    private final List<Miss> misses = new ArrayList<>();
    private @Nullable Violation breakdown;
    private @Nullable GeneratedIds ids;
    private int runs;

    SerialJudge(Requests run, Ending ending, Function<Order, Outcome> orders) {
        this.run = run;
        this.ending = ending;
        this.orders = orders;
    }

    @Nullable
    Violation violation() {
        List<Turn> eachOnce = eachOnce();
        boolean retried = eachOnce.size() < ending.attempts().size();
        if ((!retried && wasOneAtATime()) || someOrderMatches(eachOnce)) {
            return null;
        }
        List<String> nearest = nearest(eachOnce);
        // If the repeats explain the ending, then retrying is to blame, and not overlapping.
        if (run.due.contains(Requests.SERIALIZABLE) && !(retried && repeatsExplainIt())) {
            return new Violation(Requests.SERIALIZABLE, nearest, 0);
        }
        return run.due.contains(Requests.RETRY_SAFE) ? new Violation(Requests.RETRY_SAFE, nearest, 0) : null;
    }

    /** Such a run is its own proof, however its background work fell between the steps. */
    private boolean wasOneAtATime() {
        return !run.overlapped
                && run.engine.trace().choices().stream()
                        .allMatch(choice -> !choice.isFault() || choice.move().fault() == Fault.PAUSE);
    }

    /** The last attempt of each request. A repeat may well answer "already done", so its answer does not count. */
    private List<Turn> eachOnce() {
        List<Turn> turns = new ArrayList<>();
        for (Attempt attempt : ending.attempts()) {
            boolean repeat = turns.removeIf(turn -> turn.attempt.request() == attempt.request());
            turns.add(new Turn(attempt, !repeat && attempt.kind() != Kind.UNKNOWN));
        }
        return turns;
    }

    private boolean repeatsExplainIt() {
        return ending.attempts().size() > Requests.MOST
                || someOrderMatches(ending.attempts().stream()
                        .map(attempt -> new Turn(attempt, attempt.kind() != Kind.UNKNOWN))
                        .toList());
    }

    private boolean someOrderMatches(List<Turn> turns) {
        runs = 0;
        List<List<Turn>> selections = new ArrayList<>(List.of(turns));
        for (Turn turn : turns) {
            if (turn.isOptional()) {
                for (List<Turn> with : List.copyOf(selections)) {
                    List<Turn> without = new ArrayList<>(with);
                    without.remove(turn);
                    selections.add(without);
                }
            }
        }
        Collections.reverse(selections);
        return selections.stream().anyMatch(this::matches)
                || selections.stream().anyMatch(selection -> somePermutationMatches(selection, 0, false));
    }

    private boolean somePermutationMatches(List<Turn> turns, int fixed, boolean moved) {
        if (fixed == turns.size()) {
            return moved && matches(turns);
        }
        for (int i = fixed; i < turns.size(); i++) {
            List<Turn> next = new ArrayList<>(turns);
            next.add(fixed, next.remove(i));
            if (somePermutationMatches(next, fixed + 1, moved || i > fixed)) {
                return true;
            }
        }
        return false;
    }

    private boolean matches(List<Turn> turns) {
        return matches(
                turns,
                new Order(turns.stream().map(turn -> turn.attempt.request()).toList(), List.of()));
    }

    /** Tries {@code order}, and then the other gaps that it leaves open. */
    private boolean matches(List<Turn> turns, Order order) {
        if (++runs > MOST_RUNS) {
            throw new Inconclusive(
                    "a run ended like none of the first %,d orders of its requests and their background work, and there are more. Make the workload smaller."
                            .formatted(MOST_RUNS));
        }
        Outcome outcome = orders.apply(order);
        Ending serial = outcome.ending();
        if (serial == null || outcome.breakdown() != null) {
            breakdown = outcome.breakdown();
            return false;
        }
        if (endsAlike(turns, serial)) {
            return true;
        }
        misses.add(new Miss(turns, serial));
        for (int turn = order.gaps().size(); turn < turns.size(); turn++) {
            for (Gap gap : serial.otherGaps().get(turn)) {
                // Time that passes would excuse a limit's overrun in a run in which none did.
                if ((gap != Gap.TIME || run.waited) && matches(turns, order.with(turn, gap))) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean endsAlike(List<Turn> turns, Ending serial) {
        return (answers(turns, i -> turns.get(i).attempt).equals(answers(turns, serial.attempts()::get))
                        && ending.tables().equals(serial.tables()))
                || comparison(turns, serial).isSame();
    }

    private static List<Attempt> answers(List<Turn> turns, Function<Integer, Attempt> byTurn) {
        return IntStream.range(0, turns.size())
                .filter(i -> turns.get(i).answerCounts)
                .mapToObj(byTurn::apply)
                .toList();
    }

    private Comparison comparison(List<Turn> turns, Ending serial) {
        return new Comparison(
                side(answers(turns, i -> turns.get(i).attempt), ending),
                side(answers(turns, serial.attempts()::get), serial));
    }

    private Comparison.Side side(List<Attempt> answers, Ending of) {
        if (ids == null) {
            Ending start = orders.apply(new Order(List.of(), List.of())).ending();
            ids = new GeneratedIds(
                    run.keys,
                    start == null ? List.of() : start.tables(),
                    run.engine.trace().steps());
        }
        List<Fact> facts = Fact.of(answers, of.tables());
        return new Comparison.Side(facts, ids.cut(facts, of.millis()));
    }

    private List<String> nearest(List<Turn> all) {
        if (misses.isEmpty()) {
            throw new Inconclusive(
                    "the requests cannot run one at a time in any order, so there is nothing to compare a run with: "
                            + String.join(
                                    "\n", Objects.requireNonNull(breakdown).details()));
        }
        List<Integer> distances = misses.stream()
                .map(miss -> comparison(miss.turns, miss.ending).distance())
                .toList();
        Miss nearest = misses.get(IntStream.range(0, misses.size())
                .boxed()
                .min(Comparator.comparing(distances::get))
                .orElseThrow());
        List<Turn> left =
                all.stream().filter(turn -> !nearest.turns.contains(turn)).toList();
        List<String> lines = new ArrayList<>();
        lines.add("No order of the requests, each made once, ends like this run. The nearest order is: %s%s."
                .formatted(
                        nearest.turns.isEmpty() ? "no request" : names(nearest.turns, ", then "),
                        left.isEmpty() ? "" : " (" + names(left, " and ") + " failed)"));
        lines.addAll(comparison(nearest.turns, nearest.ending).differences());
        return lines;
    }

    private static String names(List<Turn> turns, String separator) {
        return turns.stream().map(turn -> turn.attempt.name()).collect(Collectors.joining(separator));
    }
}

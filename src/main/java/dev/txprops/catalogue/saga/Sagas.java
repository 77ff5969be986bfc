package dev.txprops.catalogue.saga;

import static dev.txprops.catalogue.lending.LendingStep.CHARGE;
import static dev.txprops.catalogue.lending.LendingStep.COUNT;
import static dev.txprops.catalogue.lending.LendingStep.NOTIFY;
import static dev.txprops.catalogue.lending.LendingStep.RESERVE;

import dev.txprops.catalogue.lending.LendingStep;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * The saga workload: loans that all start at once and take the same steps.
 *
 * @param steps the flow; each step runs at a service of its own
 * @param loans the loans
 */
public record Sagas(List<LendingStep> steps, List<Loan> loans) {
    /** The four lending steps, with the irreversible one last. */
    public static final List<LendingStep> LENDING = List.of(RESERVE, CHARGE, COUNT, NOTIFY);

    /**
     * One loan.
     *
     * @param book what it borrows
     * @param refusedAt the step, from 1, that turns it down; 0 for none
     */
    public record Loan(int book, int refusedAt) {}

    /** Generates the lending flow or one of 1-8 steps. Irreversible steps come last, and none after the first refuses. */
    public static Arbitrary<Sagas> safelyOrdered() {
        Arbitrary<List<LendingStep>> generated = Combinators.combine(
                        undoable(0, 6), Arbitraries.just(NOTIFY).list().ofMaxSize(2))
                .as(Sagas::join);
        return Arbitraries.oneOf(generated.filter(steps -> !steps.isEmpty()), Arbitraries.just(LENDING))
                .flatMap(steps -> withLoans(steps, steps.contains(NOTIFY) ? steps.indexOf(NOTIFY) + 1 : steps.size()));
    }

    /** Flows in which the irreversible step is followed by undoable ones. Any step may refuse. */
    static Arbitrary<Sagas> notifyingEarly() {
        return Combinators.combine(undoable(0, 3), undoable(1, 3))
                .as((before, after) -> join(join(before, List.of(NOTIFY)), after))
                .flatMap(steps -> withLoans(steps, steps.size()));
    }

    /** Flows that end in two irreversible steps. Any step may refuse. */
    static Arbitrary<Sagas> notifyingTwice() {
        return undoable(0, 3)
                .map(before -> join(before, List.of(NOTIFY, NOTIFY)))
                .flatMap(steps -> withLoans(steps, steps.size()));
    }

    private static Arbitrary<List<LendingStep>> undoable(int fewest, int most) {
        return Arbitraries.of(CHARGE, COUNT, RESERVE).list().ofMinSize(fewest).ofMaxSize(most);
    }

    private static Arbitrary<Sagas> withLoans(List<LendingStep> steps, int lastToRefuse) {
        Arbitrary<Integer> refusals =
                Arbitraries.oneOf(Arbitraries.just(0), Arbitraries.integers().between(1, lastToRefuse));
        return Combinators.combine(Arbitraries.integers().between(1, 2), refusals)
                .as(Loan::new)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3)
                .map(loans -> new Sagas(steps, loans));
    }

    private static List<LendingStep> join(List<LendingStep> first, List<LendingStep> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Returns the saga ids, in the order of the loans. */
    public List<String> ids() {
        return IntStream.rangeClosed(1, loans.size())
                .mapToObj(number -> "loan-" + number)
                .toList();
    }

    Loan loan(String id) {
        return loans.get(ids().indexOf(id));
    }

    @Override
    public String toString() {
        String flow = IntStream.range(0, steps.size())
                .mapToObj(i -> steps.get(i) + " at " + serviceOf(i)
                        + (steps.get(i).irreversible() ? " (cannot be undone)" : ""))
                .collect(Collectors.joining(", then "));
        return ids().stream()
                .map(id -> id + " of book " + loan(id).book + refusal(loan(id).refusedAt))
                .collect(Collectors.joining("; ", flow + "; ", ""));
    }

    private String refusal(int place) {
        return place < 1 || place > steps.size() ? "" : ", which " + serviceOf(place - 1) + " refuses";
    }

    /** A service that comes again has a number, as its node does. */
    private String serviceOf(int index) {
        int nth = Collections.frequency(steps.subList(0, index + 1), steps.get(index));
        return steps.get(index).service() + (nth > 1 ? "-" + nth : "");
    }
}

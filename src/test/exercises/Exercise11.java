import static dev.txprops.catalogue.lending.LendingStep.CHARGE;
import static dev.txprops.catalogue.lending.LendingStep.COUNT;
import static dev.txprops.catalogue.lending.LendingStep.NOTIFY;
import static dev.txprops.catalogue.lending.LendingStep.RESERVE;

import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.catalogue.saga.Sagas;
import dev.txprops.catalogue.saga.Sagas.Loan;
import dev.txprops.exercise.Exercise;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/*
 * Leave the happy path (30 minutes)
 *
 * Three broken sagas pass all their invariants, because in these workloads nothing ever goes against
 * a loan.
 *
 * Goal: change the generator so that all three fail, while the correct saga still holds. Keep to 1-4
 * steps and 1-3 loans, and generate at least 10 different workloads.
 *
 *   new Sagas(steps, loans)      the loans start at once, and each takes the same steps
 *   new Loan(book, refusedAt)    refusedAt is the step, from 1, that turns the loan down; 0, or a
 *                                step that the saga does not have, for none
 *
 * RESERVE takes the book off the shelf, and refuses if it is gone. RESERVE, CHARGE and COUNT can be
 * undone. NOTIFY sends a message, which cannot.
 *
 * Grade it: ./txprops exercise 11
 */
class Exercise11 implements Exercise.Generator<Sagas> {
    @Override
    public Arbitrary<Sagas> workloads() {
        Arbitrary<List<LendingStep>> steps = Arbitraries.of(List.of(RESERVE, NOTIFY), List.of(CHARGE, COUNT));
        Arbitrary<Integer> books = Arbitraries.integers().between(1, 1000);
        Arbitrary<Integer> refusedAt = Arbitraries.just(0);
        Arbitrary<Loan> loan = Combinators.combine(books, refusedAt).as(Loan::new);
        return Combinators.combine(steps, loan.list().ofSize(1)).as(Sagas::new);
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

// <editor-fold defaultstate="collapsed" desc="Spoilers below. --hint shows them one at a time.">
//
//
//
//
//
//
//
//
//
//
//
//
// Hint 1: Read the "Workload:" line of the run in your grade. No undo ever runs unless some step
//   refuses after another is done.
// Hint 2: One bug needs two loans that want the same book, which is rare among a thousand. Another
//   needs two steps to undo.
// Hint 3: Use books 1 to 2, lists of 1 to 2 loans, refusedAt from 0 to 3, and add the flow RESERVE,
//   CHARGE, NOTIFY. Keep NOTIFY last, or the correct saga fails too.
// </editor-fold>

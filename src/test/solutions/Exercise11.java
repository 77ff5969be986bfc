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

/** Undo code runs only after a refusal, a long walk back needs a late one, and rivals meet only over few books. */
class Exercise11 implements Exercise.Generator<Sagas> {
    @Override
    public Arbitrary<Sagas> workloads() {
        Arbitrary<List<LendingStep>> steps =
                Arbitraries.of(List.of(RESERVE, NOTIFY), List.of(CHARGE, COUNT), List.of(RESERVE, CHARGE, NOTIFY));
        Arbitrary<Integer> books = Arbitraries.integers().between(1, 2);
        Arbitrary<Integer> refusedAt = Arbitraries.of(0, 2, 3);
        Arbitrary<Loan> loan = Combinators.combine(books, refusedAt).as(Loan::new);
        return Combinators.combine(steps, loan.list().ofMinSize(1).ofMaxSize(2)).as(Sagas::new);
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

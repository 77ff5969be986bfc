import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.exercise.Exercise;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/*
 * Reach the race (15 minutes)
 *
 * Three broken clients pass "no limit overrun" in a thousand runs each. The invariant is right, and
 * the simulator tries many interleavings, but the workloads below never give the bugs a chance.
 *
 * Goal: change the generator so that all three fail. Keep to 1-6 clients with at most 5 jobs
 * each, and generate at least 10 different shifts. Every counter starts at 0.
 *
 *   new Shift(limit, clients)    clients is a list with one list of jobs for each client
 *   new Job(true, 1)             borrows at branch 1; false returns a book
 *
 * Grade it: ./txprops exercise 2
 */
class Exercise02 implements Exercise.Generator<Shift> {
    @Override
    public Arbitrary<Shift> workloads() {
        Arbitrary<Integer> limits = Arbitraries.integers().between(50, 100);
        Arbitrary<Job> job = Arbitraries.integers().between(1, 2).map(branch -> new Job(true, branch));
        Arbitrary<List<Job>> client = job.list().ofMinSize(1).ofMaxSize(3);
        Arbitrary<List<List<Job>>> clients = client.list().ofSize(1);
        return Combinators.combine(limits, clients).as(Shift::new);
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
// Hint 1: Compare the "Workload:" line of the run in your grade with what the generator can make.
//   Two things keep it out of reach.
// Hint 2: A race needs at least two clients, and an overrun needs more borrows at one branch than
//   the limit allows.
// Hint 3: Generate 2 to 4 clients and limits from 1 to 3. A limit of 1 alone is not enough: one bug
//   shows only in a retry that still finds room.
// </editor-fold>

import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.exercise.Exercise;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;

/** Races need rivals, and bugs at a boundary need workloads that reach it. Small numbers give both. */
class Exercise02 implements Exercise.Generator<Shift> {
    @Override
    public Arbitrary<Shift> workloads() {
        Arbitrary<Integer> limits = Arbitraries.integers().between(1, 3);
        Arbitrary<Job> job = Arbitraries.integers().between(1, 2).map(branch -> new Job(true, branch));
        Arbitrary<List<Job>> client = job.list().ofMinSize(1).ofMaxSize(3);
        Arbitrary<List<List<Job>>> clients = client.list().ofMinSize(2).ofMaxSize(4);
        return Combinators.combine(limits, clients).as(Shift::new);
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

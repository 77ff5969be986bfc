import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.exercise.Exercise;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/** An unknown outcome may count either way, so the claim is a range and not an equation. */
class Exercise03 implements Exercise.Invariants<Branches> {
    @Override
    public void invariants(World world, Branches branches) {
        world.eventually("the outcomes explain the counter", () -> {
            long count = branches.redis().count("branch-1");
            long done = told(branches, Outcome.DONE);
            long unknown = told(branches, Outcome.UNKNOWN);
            assertThat(count).as("the counter").isBetween(done, done + unknown);
        });
    }

    /** How many jobs, of all clients together, have ended with this outcome. */
    private static long told(Branches branches, Outcome outcome) {
        return branches.clients().stream()
                .flatMap(client -> client.told().entries().stream())
                .filter(outcome::equals)
                .count();
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

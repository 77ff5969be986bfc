import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.exercise.Exercise;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * Count what you were told (20 minutes)
 *
 * Here every job is a borrow at branch-1, and connections get lost. Each job ends in an Outcome:
 *
 *   DONE       the counter went up by one
 *   REFUSED    the counter did not change
 *   UNKNOWN    the EXEC went unanswered: the counter may have gone up by one, or not
 *
 * Goal: the invariant below is true, but too weak. Strengthen it, so that it rejects every run that
 * ends with a counter which the outcomes cannot explain. The correct client must still pass.
 *
 * Grade it: ./txprops exercise 3
 */
class Exercise03 implements Exercise.Invariants<Branches> {
    @Override
    public void invariants(World world, Branches branches) {
        world.eventually("the outcomes explain the counter", () -> {
            long count = branches.redis().count("branch-1");
            long done = told(branches, Outcome.DONE);
            assertThat(count).as("the counter").isGreaterThanOrEqualTo(done);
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
// Hint 1: The invariant notices a counter that is too low. What about one that is too high?
// Hint 2: Try isEqualTo(done), and read the correct run that it rejects. What was the client told
//   there?
// Hint 3: Each UNKNOWN adds 0 or 1, so the counter lies between done and done + unknown, both
//   included.
// </editor-fold>

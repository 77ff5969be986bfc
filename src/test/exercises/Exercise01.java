import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * Keep the limit (10 minutes)
 *
 * Clients borrow and return books. A counter in Redis holds the number of open loans at each branch.
 *
 * Goal: write the invariant that no counter is ever above the limit, not even for one step.
 * It must accept the correct client, and reject every run in which a broken one goes over.
 *
 *   branches.shift().keys()        the keys of the counters, such as "branch-1"
 *   branches.shift().limit()       the limit, which is the same for every branch
 *   branches.redis().count(key)    a counter's value at this moment
 *
 *   world.always(name, () -> { ... })        runs its check after every step
 *   world.eventually(name, () -> { ... })    runs its check once, when all the work has ended
 *
 * A check fails by throwing an AssertionError, as AssertJ's assertThat and Java's assert both do.
 * The method below runs once before each run, so read the counters inside a check.
 *
 * Grade it: ./txprops exercise 1
 */
class Exercise01 implements Exercise.Invariants<Branches> {
    @Override
    public void invariants(World world, Branches branches) {
        // An example, which is true but beside the point. Add your invariant next to it.
        world.eventually("branch-1 is not negative", () -> {
            long count = branches.redis().count("branch-1");
            assertThat(count).as("branch-1").isNotNegative();
        });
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
// Hint 1: A counter can go over the limit and come back before the run ends. Which of always and
//   eventually would see that?
// Hint 2: There can be more than one branch, and a counter that is exactly at the limit is fine.
// Hint 3: For each key of branches.shift().keys(), add a world.always that asserts that
//   branches.redis().count(key) isLessThanOrEqualTo(branches.shift().limit()).
// </editor-fold>

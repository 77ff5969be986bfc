import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/** A safety property is an "always": an overrun that is taken back a step later was still an overrun. */
class Exercise01 implements Exercise.Invariants<Branches> {
    @Override
    public void invariants(World world, Branches branches) {
        int limit = branches.shift().limit();
        for (String key : branches.shift().keys()) {
            world.always("no limit overrun", () -> {
                long count = branches.redis().count(key);
                assertThat(count).as(key).isLessThanOrEqualTo(limit);
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

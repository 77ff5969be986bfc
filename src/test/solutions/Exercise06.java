import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.catalogue.twophase.Library.Service;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/** Doubt is a normal part of every loan. Liveness is judged once the faults have stopped and the work has drained. */
class Exercise06 implements Exercise.Invariants<Library> {
    @Override
    public void invariants(World world, Library library) {
        for (Service service : library.services()) {
            world.eventually("nothing stays in doubt", () -> {
                assertThat(service.inDoubt())
                        .as("in doubt at %s", service.node().name())
                        .isEmpty();
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

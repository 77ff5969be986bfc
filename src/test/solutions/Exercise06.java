import static dev.txprops.catalogue.lending.Claims.require;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.catalogue.twophase.Library.Service;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import java.util.List;
import net.jqwik.api.Example;

/** Doubt is a normal part of every loan. Liveness is judged once the faults have stopped and the work has drained. */
class Exercise06 implements Exercise.Invariants<Library> {
    @Override
    public void invariants(World world, Library library) {
        for (Service service : library.services()) {
            world.eventually("nothing stays in doubt", () -> {
                List<String> waiting = service.inDoubt();
                require(
                        waiting.isEmpty(),
                        "%s is in doubt about %s",
                        service.node().name(),
                        waiting);
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import java.util.List;
import net.jqwik.api.Example;

/** The services commit one after another, so "all or none" is true only once the work has ended. */
class Exercise05 implements Exercise.Invariants<Library> {
    @Override
    public void invariants(World world, Library library) {
        for (String id : library.ids()) {
            world.eventually("no partial commit", () -> {
                List<String> having = library.services().stream()
                        .filter(service -> service.loans().contains(id))
                        .map(service -> service.node().name())
                        .toList();
                assertThat(having.size())
                        .as("%s is committed at %s", id, having)
                        .isIn(0, library.services().size());
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

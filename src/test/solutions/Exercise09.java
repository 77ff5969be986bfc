import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.saga.Services;
import dev.txprops.catalogue.saga.Services.Service;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/** The property looks at what left the system, which no undo can change, and not at the ledgers. */
class Exercise09 implements Exercise.Invariants<Services> {
    @Override
    public void invariants(World world, Services services) {
        for (String id : services.ids()) {
            for (Service service : services.all()) {
                world.always("no irreversible effect", () -> {
                    if (services.told(id, false)) {
                        assertThat(service.mail().get()).as("%s aborted", id).doesNotContainKey(id);
                    }
                });
            }
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

import static dev.txprops.catalogue.lending.Claims.require;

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
                    String message = service.mail().get().get(id);
                    require(message == null || !services.told(id, false), "%s aborted, but sent: %s", id, message);
                });
            }
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

import static dev.txprops.catalogue.lending.Claims.require;

import dev.txprops.catalogue.saga.Services;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Example;

/** Judge the ledgers first, whatever anyone was told, and by what they equal and not by what they contain. */
class Exercise10 implements Exercise.Invariants<Services> {
    private static final Set<List<String>> CLEAN = Set.of(List.of(), List.of("refused"), List.of("done", "undone"));

    @Override
    public void invariants(World world, Services services) {
        for (String id : services.ids()) {
            world.eventually("all or nothing", () -> {
                List<List<String>> ledgers = services.all().stream()
                        .map(service -> service.entries(id))
                        .toList();
                boolean all = ledgers.stream().allMatch(List.of("done")::equals);
                require(all || CLEAN.containsAll(ledgers), "%s is half done, with ledgers %s", id, ledgers);
                require(!services.told(id, !all), "the clerk was misled about %s, with ledgers %s", id, ledgers);
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

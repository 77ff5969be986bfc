import static org.assertj.core.api.Assertions.assertThat;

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
                if (!all) {
                    assertThat(ledgers).as("the ledgers of %s", id).isSubsetOf(CLEAN);
                }
                assertThat(services.told(id, !all))
                        .as("the clerk was misled about %s", id)
                        .isFalse();
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

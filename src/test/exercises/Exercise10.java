import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.saga.Services;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import java.util.List;
import net.jqwik.api.Example;

/*
 * All or nothing (20 minutes)
 *
 * Each service keeps a ledger, and never erases from it. service.entries(id) lists what it has done
 * for one saga, in order: each entry is "done", "refused" or "undone".
 *
 * Goal: the invariant below checks only the sagas that the clerk saw complete. Strengthen it. In the
 * end, every saga has either done each step exactly once, or left nothing behind: each step was never
 * taken, or was refused, or was done once and undone once. And what the clerk heard is true.
 *
 *   services.told(id, true)     the clerk has heard that the saga completed
 *   services.told(id, false)    the clerk has heard that it aborted
 *
 * If the orchestrator crashes, the clerk hears neither.
 *
 * Grade it: ./txprops exercise 10
 */
class Exercise10 implements Exercise.Invariants<Services> {
    @Override
    public void invariants(World world, Services services) {
        for (String id : services.ids()) {
            world.eventually("all or nothing", () -> {
                List<List<String>> ledgers = services.all().stream()
                        .map(service -> service.entries(id))
                        .toList();
                if (services.told(id, true)) {
                    assertThat(ledgers).as("%s completed", id).allMatch(entries -> entries.contains("done"));
                }
            });
        }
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
// Hint 1: Judge the ledgers on their own first, whatever the clerk heard. Then check the clerk
//   against them.
// Hint 2: "contains" is too kind: [done, undone, undone] refunds twice. Compare whole lists. Just
//   three of them leave nothing behind.
// Hint 3: all: every ledger equals [done]. nothing: every ledger is [], [refused] or [done,
//   undone]. Require one of the two; all if the clerk heard "completed"; nothing if the clerk heard
//   "aborted".
// </editor-fold>

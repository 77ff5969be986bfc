import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.catalogue.twophase.Library.Service;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * Nobody waits for ever (15 minutes)
 *
 * A service that has voted yes is "in doubt": it keeps its item locked until it hears the decision.
 * A protocol that never tells it commits nothing by halves, and still ruins the library. Safety says
 * that nothing bad happens; liveness says that something good does happen in the end: once the
 * faults have stopped, every node is back, and nothing is left to do.
 *
 * Goal: the attempt below is wrong in two ways. Turn it into the liveness property that no service is
 * left in doubt for ever.
 *
 *   library.services()    the services
 *   service.inDoubt()     the loans for which it has voted yes and heard no decision
 *
 * Grade it: ./txprops exercise 6
 */
class Exercise06 implements Exercise.Invariants<Library> {
    @Override
    public void invariants(World world, Library library) {
        Service service = library.services().get(0);
        world.always("nothing stays in doubt", () -> {
            assertThat(service.inDoubt()).as("in doubt at %s", service.node().name()).isEmpty();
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
// Hint 1: Read the correct run that the property rejects. Is being in doubt a bug, or only staying
//   in doubt?
// Hint 2: world.eventually runs its check only in the end. And is the first service the only one
//   that can be forgotten?
// Hint 3: Use world.eventually, and add it for every one of library.services(), not only the first.
// </editor-fold>

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * No partial commit (15 minutes)
 *
 * A library has two or three services, each with its own database, and every loan needs them all.
 * A coordinator asks each to vote, and then tells each the decision, one after another. Nodes crash
 * and messages get lost. A service votes no if its item is taken, or is named "blocked".
 *
 * Goal: write the invariant that every loan ends up at all of the services or at none of them.
 *
 *   library.ids()            the loans that clerks ask for, such as "loan-1"
 *   library.services()       the services
 *   service.loans()          the loans that a service has committed so far
 *   service.node().name()    its name, for your message
 *
 * Grade it: ./txprops exercise 5
 */
class Exercise05 implements Exercise.Invariants<Library> {
    @Override
    public void invariants(World world, Library library) {
        // Add your invariant here, with world.always or world.eventually.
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
// Hint 1: Take one loan at a time, and count the services that have it. Which counts are right?
// Hint 2: Even the correct protocol commits at one service before the next. When is it fair to
//   count?
// Hint 3: For each id, add a world.eventually that counts the services whose loans() contain it,
//   and asserts that the count isIn(0, library.services().size()).
// </editor-fold>

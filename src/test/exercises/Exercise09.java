import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.saga.Services;
import dev.txprops.exercise.Exercise;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * No way to unsend (15 minutes)
 *
 * A saga takes its steps one by one, each at a service of its own. If one fails, the saga aborts and
 * undoes the others. But a message to a member cannot be undone: it can only be followed by a
 * correction. A clerk asks the orchestrator for each saga, and a story shows the orchestrator's work
 * on it in that clerk's column.
 *
 * Goal: write the invariant that a saga which aborted has sent no message, from any service.
 *
 *   services.ids()              the sagas, such as "loan-1"; several may run at once
 *   services.told(id, false)    whether the clerk has heard that this saga aborted
 *   services.all()              the services, in the order of the steps
 *   service.mail().get()        what a service has sent so far: a map from saga id to message
 *
 * Grade it: ./txprops exercise 9
 */
class Exercise09 implements Exercise.Invariants<Services> {
    @Override
    public void invariants(World world, Services services) {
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
// Hint 1: The claim has the form "if this, then not that". A saga that completes may send what it
//   likes.
// Hint 2: One saga's message says nothing about another saga, and the service that sends is not
//   always the last.
// Hint 3: For each id and each service, add a check: if services.told(id, false), then
//   assertThat(service.mail().get()).doesNotContainKey(id).
// </editor-fold>

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.TryConfirmCancel;
import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.sim.World;
import java.util.List;
import net.jqwik.api.Example;

/*
 * Try, confirm, cancel (an afternoon)
 *
 * A reading group orders one copy of a book from every branch, or none. Try-confirm-cancel is a saga
 * whose first round only sets things aside: the desk tries to hold a copy at each branch, and then
 * confirms every hold or cancels them. Unlike a two-phase vote, a hold locks nothing: other orders
 * can still take the other copies.
 *
 * Goal, part one: write the branch and the desk. They must keep these claims, although any node may
 * crash, stay down or be cut off for a long time, and any call may be lost, repeated or late (the
 * caller then gets OutcomeUnknown):
 *
 *   1. At every step, at each branch: free and held are not negative, and free + held + the number of
 *      loans equals the copies that it began with.
 *   2. In the end no copy is held.
 *   3. In the end each order has one loan at every branch, or no loan anywhere.
 *   4. In the end an order that was granted has its loans, and one that was refused has none.
 *
 * With no faults, and enough copies for every order, all of them must be granted.
 *
 * Goal, part two: write the four claims as invariants. The grader sabotages your protocol in six
 * ways, and they must catch each.
 *
 *   a branch's tables    shelf (free, held), with one row; loans (id), a row for each copy lent;
 *                        notes (id PRIMARY KEY, state), which is empty and yours to use
 *   the desk's table     notes (id PRIMARY KEY, state), likewise. A crash erases all but the tables.
 *
 *   sql.update, sql.column, sql.transaction, sql.atomically    as in exercise 8; begin with a write
 *   clock.untilAnswered(() -> ...)                             repeats a call until it is answered,
 *                                                              and returns nothing
 *
 *   town.orders(), town.granted().entries(), town.refused().entries()    lists of order ids
 *   town.shelves(), each with name(), copies(), free(), held() and loans()
 *
 * A story shows place in the column of the clerk who called it, and recover in the desk's.
 *
 * Grade it: ./txprops exercise 12
 */
class Exercise12 implements TryConfirmCancel {
    @Override
    public Branch branch(Sql sql) {
        return new Branch() {
            @Override
            public boolean tryHold(String order) {
                // Move one copy from free to held, and return whether this order has one.
                return false;
            }

            @Override
            public void confirm(String order) {
                // Turn the order's held copy into a row of loans.
            }

            @Override
            public void cancel(String order) {
                // Free the order's held copy, if it has one.
            }
        };
    }

    @Override
    public Desk desk(Sql sql, List<Branch> branches, Clock clock) {
        return new Desk() {
            @Override
            public boolean place(String order) {
                // Return true if every branch has lent a copy, and false if none has.
                return false;
            }

            @Override
            public void recover() {
                // Runs after each restart of the desk. Nobody places an interrupted order again.
            }
        };
    }

    @Override
    public void invariants(World world, Town town) {
        // Part two.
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
// Hint 1: Write the version that works with no faults, and let the counterexamples lead you from
//   there. The branch meets the same troubles as the participant of exercise 8.
// Hint 2: Branch: keep one note for each order (held, lent or closed), and change it in the same
//   transaction as the shelf. A cancel that finds no hold must still leave a note, so that a late
//   tryHold refuses.
// Hint 3: Desk: note 'cancel' before the first try, and change it to 'confirm' once every try has
//   said yes; silence is a no. Then send what the note says to every branch with
//   clock.untilAnswered. recover does that last part for every note. Claim 1 is an always; the
//   others are eventually.
// </editor-fold>

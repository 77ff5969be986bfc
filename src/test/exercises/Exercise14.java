import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.RaceHunt;
import dev.txprops.port.Sql;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/*
 * Find the race (30 minutes)
 *
 * A member's prepaid card starts with a balance of 10. The card below is right as long as requests
 * come one at a time, but each of its two methods has a race. You need no invariant of your own to
 * find them.
 *
 * Goal, part one: write a test that finds both races. The grader gives it a card with each race,
 * and a correct card, which it must accept. Use at most six requests.
 *
 *   world.request(name, () -> ...)    adds a request, which may overlap the others in any way
 *   world.serializable()              requires that their answers, and the tables in the end, are
 *                                     those of some order in which they ran one at a time
 *
 * Goal, part two: mend the card. Its table is card (member, balance), with one row. Each request runs
 * on a server of its own, so a lock in memory would not help.
 *
 *   sql.update(text, values...)    returns how many rows it changed
 *
 * Once part one passes, the grade shows what goes wrong in your card.
 *
 * Grade it: ./txprops exercise 14
 */
class Exercise14 implements RaceHunt {
    @Override
    public void test(World world, Card card) {
        world.request("ann", () -> card.spend(1));
    }

    @Override
    public Card card(Sql sql) {
        return new Card() {
            @Override
            public void topUp(int amount) {
                sql.update("UPDATE card SET balance = ?", balance() + amount);
            }

            @Override
            public boolean spend(int amount) {
                if (balance() < amount) {
                    return false;
                }
                sql.update("UPDATE card SET balance = balance - ?", amount);
                return true;
            }

            private int balance() {
                return Integer.parseInt(sql.column("SELECT balance FROM card").get(0));
            }
        };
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
// Hint 1: Each method reads the balance and then writes. What must another request do in between,
//   for the read to be stale in a way that matters?
// Hint 2: Two payments race only if each fits the balance and both together do not. A top-up races
//   with any other write. And call world.serializable() at the end.
// Hint 3: Test with two spend(8) and one topUp(1). Then let the database do the sum and the check
//   in one UPDATE: SET balance = balance - ? WHERE balance >= ?.
// </editor-fold>

import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.PayOnce;
import dev.txprops.port.Sql;
import net.jqwik.api.Example;

/*
 * Pay once (30 minutes)
 *
 * A member pays a fine from a prepaid card, which starts with a balance of 10. A client that hears
 * no answer cannot know whether it has paid, so it asks again with the same key. The cashier below
 * knows about keys, and still charges twice.
 *
 * Goal: make pay safe to retry, although the cashier may crash, and a call may be repeated, arrive
 * late or lose its reply. The grader uses world.retrySafe(), and checks these claims too:
 *
 *   1. The card is never overdrawn, and a fine is refused only if the balance is too low.
 *   2. A fine for which the client heard true is charged once. One for which it heard false is never
 *      charged, not even if the card is topped up and an old copy of the call then arrives.
 *
 *   the tables    card (member, balance), with one row, and payments (key PRIMARY KEY, paid),
 *                 which is yours to use
 *
 *   sql.update(text, values...)    returns how many rows it changed
 *   sql.column(text, values...)    returns the first column of each row, as text
 *   sql.transaction(tx -> ...)     commits all that is done through tx, or none of it
 *
 * Begin a transaction with a write: SQLite fails one that reads first if another writes meanwhile.
 *
 * Grade it: ./txprops exercise 15
 */
class Exercise15 implements PayOnce {
    @Override
    public Cashier cashier(Sql sql) {
        return (key, amount) -> {
            if (!sql.column("SELECT key FROM payments WHERE key = ?", key).isEmpty()) {
                return true;
            }
            if (sql.update("UPDATE card SET balance = balance - ? WHERE balance >= ?", amount, amount) == 0) {
                return false;
            }
            sql.update("INSERT OR IGNORE INTO payments VALUES (?, 1)", key);
            return true;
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
// Hint 1: What does a repeat find if the cashier crashed between its last two statements? And if
//   two copies of the call run at once?
// Hint 2: Claim the key with a write, in the same transaction as the charge. A refusal is an answer
//   too, and must be remembered.
// Hint 3: In sql.transaction: INSERT OR IGNORE the key with paid = 0. If that changed no row,
//   answer from the row that is there. Otherwise try the charge, and store whether it went through.
// </editor-fold>

import dev.txprops.exercise.BookDrop;
import dev.txprops.exercise.Exercise;
import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import java.time.Duration;
import net.jqwik.api.Example;

/*
 * Outlast the outage (30 minutes)
 *
 * A member drops a book in the slot. The slot records the return, and tells the catalog, which is on
 * another node. The code below tries three times, which is enough for a lost message. But a node can
 * be down for an hour.
 *
 * Goal: keep these claims, although the catalog may stay down for any time and the slot may crash.
 *
 *   1. When takeBack returns, the book has one row in returned. It throws nothing.
 *   2. In the end the catalog has shelved exactly the books in returned.
 *   3. takeBack takes at most five seconds: no member waits for the catalog.
 *
 *   the slot's tables       returned (book), and outbox (book), which is yours to use
 *   catalog.shelve(book)    is safe to repeat, and throws OutcomeUnknown if there is no answer
 *   relay()                 runs in the background, and again whenever a table has changed, an
 *                           OutcomeUnknown has escaped from it, or the slot has restarted
 *
 *   sql.update(text, values...), sql.column(text, values...), sql.atomically(tx -> ...)
 *
 * Grade it: ./txprops exercise 13
 */
class Exercise13 implements BookDrop {
    @Override
    public Slot slot(Sql sql, Stacks catalog, Clock clock) {
        return new Slot() {
            @Override
            public void takeBack(String book) {
                sql.update("INSERT INTO returned VALUES (?)", book);
                for (int attempt = 1; attempt <= 3; attempt++) {
                    try {
                        catalog.shelve(book);
                        return;
                    } catch (OutcomeUnknown silence) {
                        clock.sleep(Duration.ofSeconds(1));
                    }
                }
            }

            @Override
            public void relay() {}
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
// Hint 1: No number of attempts is enough, and a member cannot wait for an unlimited number. Who
//   else could make them?
// Hint 2: takeBack only writes down what the catalog must be told, and relay tells it. Then ask of
//   each pair of statements what a crash between them would leave.
// Hint 3: takeBack: insert into returned and outbox in one sql.atomically. relay: for each book in
//   outbox, call shelve, and only then delete its row.
// </editor-fold>

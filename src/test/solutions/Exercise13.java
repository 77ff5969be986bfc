import dev.txprops.exercise.BookDrop;
import dev.txprops.exercise.Exercise;
import dev.txprops.port.Clock;
import dev.txprops.port.Sql;
import net.jqwik.api.Example;

/** The return and the duty to report it commit together, and the duty is struck out only once the catalog has answered. */
class Exercise13 implements BookDrop {
    @Override
    public Slot slot(Sql sql, Stacks catalog, Clock clock) {
        return new Slot() {
            @Override
            public void takeBack(String book) {
                sql.atomically(tx -> {
                    tx.update("INSERT INTO returned VALUES (?)", book);
                    tx.update("INSERT INTO outbox VALUES (?)", book);
                });
            }

            @Override
            public void relay() {
                for (String book : sql.column("SELECT book FROM outbox")) {
                    catalog.shelve(book);
                    sql.update("DELETE FROM outbox WHERE book = ?", book);
                }
            }
        };
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

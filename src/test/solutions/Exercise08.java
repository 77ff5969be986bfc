import dev.txprops.exercise.Exercise;
import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Example;

/** One row for each loan remembers its fate for good, and changes in the same transaction as the work. */
class Exercise08 implements Exercise.Protocol<BiFunction<DataSource, Part, Participant>> {
    @Override
    public BiFunction<DataSource, Part, Participant> protocol() {
        return (database, part) -> new Voter(Sql.on(database), part);
    }

    record Voter(Sql sql, Part part) implements Participant {
        @Override
        public boolean prepare(String id, String item) {
            return sql.transaction(tx -> {
                if (tx.update("INSERT OR IGNORE INTO votes VALUES (?, ?, 'no')", id, item) == 0) {
                    return !tx.column("SELECT state FROM votes WHERE id = ?", id)
                            .contains("no");
                }
                // The second update is ignored if another loan has locked the item.
                return part.allows(tx, item)
                        && tx.update("UPDATE OR IGNORE votes SET state = 'yes' WHERE id = ?", id) == 1;
            });
        }

        @Override
        public void commit(String id) {
            sql.atomically(tx -> {
                if (tx.update("UPDATE votes SET state = 'committed' WHERE id = ? AND state = 'yes'", id) == 1) {
                    part.apply(
                            tx,
                            id,
                            tx.column("SELECT item FROM votes WHERE id = ?", id).get(0));
                }
            });
        }

        @Override
        public void abort(String id) {
            sql.update("REPLACE INTO votes VALUES (?, NULL, 'no')", id);
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

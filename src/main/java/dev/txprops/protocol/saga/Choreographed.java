package dev.txprops.protocol.saga;

import dev.txprops.port.Sql;
import java.util.Optional;
import javax.sql.DataSource;

/** One service of a saga with no orchestrator. Its work and its next message commit together, through an outbox. */
public class Choreographed implements Neighbour {
    /** The tables of the messages already handled and of those still to send. */
    public static final String SCHEMA = """
            CREATE TABLE seen (saga TEXT, direction TEXT, PRIMARY KEY (saga, direction));
            CREATE TABLE outbox (saga TEXT, direction TEXT);
            """;

    /** The service's database. */
    protected final Sql sql;

    private final Action action;
    private final Neighbour previous;
    private final Neighbour next;

    /** Creates a service on a database that has {@link #SCHEMA} and the tables of {@code action}. */
    public Choreographed(DataSource database, Action action, Neighbour previous, Neighbour next) {
        this.sql = Sql.on(database);
        this.action = action;
        this.previous = previous;
        this.next = next;
    }

    @Override
    public void receive(String saga, Direction direction) {
        sql.atomically(tx -> handle(tx, saga, direction)
                .ifPresent(onward -> tx.update("INSERT INTO outbox VALUES (?, ?)", saga, onward)));
    }

    /** Sends what is in the outbox. A message leaves it only once accepted, so a crash repeats it and never loses it. */
    public void relay() {
        record Message(String saga, Direction direction) {}
        for (Message message : sql.rows(
                "SELECT * FROM outbox", row -> new Message(row.getString(1), Direction.valueOf(row.getString(2))))) {
            publish(message.saga, message.direction);
            sql.update("DELETE FROM outbox WHERE saga = ? AND direction = ?", message.saga, message.direction);
        }
    }

    /** Does the work and returns which way the saga goes next, or empty if the message is a repeat. */
    protected Optional<Direction> handle(Sql tx, String saga, Direction direction) {
        if (tx.update("INSERT OR IGNORE INTO seen VALUES (?, ?)", saga, direction) == 0) {
            return Optional.empty();
        }
        if (direction == Direction.BACK) {
            action.undo(tx, saga);
            return Optional.of(Direction.BACK);
        }
        return Optional.of(action.apply(tx, saga) ? Direction.FORWARD : Direction.BACK);
    }

    /** Hands the saga to the neighbour that lies in {@code direction}. */
    protected void publish(String saga, Direction direction) {
        (direction == Direction.FORWARD ? next : previous).receive(saga, direction);
    }
}

package dev.txprops.catalogue.saga;

import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.Direction;
import dev.txprops.protocol.saga.Neighbour;
import javax.sql.DataSource;

/** Broken: commits its work, and then publishes, with no outbox to tie the two together. */
final class DualWrite extends Choreographed {
    DualWrite(DataSource database, Action action, Neighbour previous, Neighbour next) {
        super(database, action, previous, next);
    }

    @Override
    public void receive(String saga, Direction direction) {
        sql.transaction(tx -> handle(tx, saga, direction)).ifPresent(onward -> publish(saga, onward));
    }

    @Override
    public void relay() {}
}

package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: never looks at the limit. */
final class BlindIncrement extends Borrower {
    BlindIncrement(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        redis.send(new Command.Add(key, 1));
        return Outcome.DONE;
    }
}

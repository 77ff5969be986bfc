package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: nothing stops the counter from changing between the check and the write. */
final class CheckThenAct extends Borrower {
    CheckThenAct(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        if (!fits(redis.count(key) + 1)) {
            return Outcome.REFUSED;
        }
        redis.send(new Command.Add(key, 1));
        return Outcome.DONE;
    }
}

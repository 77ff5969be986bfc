package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: WATCH is outside the retry loop, and a failed EXEC has cleared it. */
final class NoRewatch extends Borrower {
    NoRewatch(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        redis.watch(key);
        while (fits(redis.count(key) + 1)) {
            Outcome outcome = commit(redis, new Command.Add(key, 1));
            if (outcome != Outcome.CONFLICT) {
                return outcome;
            }
        }
        redis.unwatch();
        return Outcome.REFUSED;
    }
}

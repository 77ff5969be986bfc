package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: the watch starts after the read that it should cover. */
final class ReadBeforeWatch extends Borrower {
    ReadBeforeWatch(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        if (!fits(redis.count(key) + 1)) {
            return Outcome.REFUSED;
        }
        redis.watch(key);
        return commit(redis, new Command.Add(key, 1));
    }
}

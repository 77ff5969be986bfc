package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: if the connection has closed since the read, it sends the write on a new one, which watches nothing. */
final class SilentReconnect extends Borrower {
    SilentReconnect(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        redis.watch(key);
        if (!fits(redis.count(key) + 1)) {
            redis.unwatch();
            return Outcome.REFUSED;
        }
        try {
            return redis.exec(new Command.Add(key, 1)).isPresent() ? Outcome.DONE : Outcome.CONFLICT;
        } catch (ConnectionClosed neverSent) {
            try (KeyValue fresh = store.connect()) {
                return commit(fresh, new Command.Add(key, 1));
            }
        } catch (OutcomeUnknown unanswered) {
            return Outcome.UNKNOWN;
        }
    }
}

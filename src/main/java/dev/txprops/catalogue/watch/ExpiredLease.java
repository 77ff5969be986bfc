package dev.txprops.catalogue.watch;

import dev.txprops.port.Clock;
import dev.txprops.port.Command;
import dev.txprops.port.Ids;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.LockingBorrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: a borrow trusts that the lock it once took is still its own. */
final class ExpiredLease extends LockingBorrower {
    ExpiredLease(KeyValueStore store, long limit, Clock clock, Ids tokens) {
        super(store, limit, clock, tokens);
    }

    @Override
    protected Outcome write(KeyValue redis, String lock, String token, Command.Add change) {
        return change.amount() > 0
                ? commit(redis, change, new Command.Delete(lock))
                : super.write(redis, lock, token, change);
    }
}

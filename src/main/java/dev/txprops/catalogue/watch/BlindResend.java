package dev.txprops.catalogue.watch;

import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;

/** Broken: takes an unanswered EXEC for one that did not run. */
final class BlindResend extends Borrower {
    BlindResend(KeyValueStore store, long limit) {
        super(store, limit);
    }

    @Override
    protected Outcome tryBorrow(KeyValue redis, String key) {
        Outcome outcome = super.tryBorrow(redis, key);
        return outcome == Outcome.UNKNOWN ? Outcome.CONFLICT : outcome;
    }
}

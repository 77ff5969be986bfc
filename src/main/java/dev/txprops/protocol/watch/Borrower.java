package dev.txprops.protocol.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.OutcomeUnknown;
import java.util.function.Function;

/** A client that keeps counters between zero and a limit, optimistically: WATCH, GET, then MULTI/EXEC. */
public class Borrower {
    /** Where the counters live. */
    protected final KeyValueStore store;

    /** The most that a counter may reach. */
    protected final long limit;

    /** Creates a client. */
    public Borrower(KeyValueStore store, long limit) {
        this.store = store;
        this.limit = limit;
    }

    /** Adds one to the counter at {@code key}, unless it is at the limit. */
    public Outcome borrow(String key) {
        return repeat(redis -> tryBorrow(redis, key));
    }

    /** Takes one from the counter at {@code key}, unless it is at zero. */
    public Outcome giveBack(String key) {
        return repeat(redis -> tryAdd(redis, key, -1));
    }

    private Outcome repeat(Function<KeyValue, Outcome> attempt) {
        while (true) {
            try (KeyValue redis = store.connect()) {
                Outcome outcome = attempt.apply(redis);
                if (outcome != Outcome.CONFLICT) {
                    return outcome;
                }
            } catch (OutcomeUnknown lostBeforeTheWrite) {
                // The watch died with the connection, so the attempt starts again from the top.
            }
        }
    }

    /** One attempt to borrow. */
    protected Outcome tryBorrow(KeyValue redis, String key) {
        return tryAdd(redis, key, +1);
    }

    /** One attempt to add {@code amount}. The watch comes first, so that it covers the read. */
    protected Outcome tryAdd(KeyValue redis, String key, int amount) {
        redis.watch(key);
        if (!fits(redis.count(key) + amount)) {
            redis.unwatch();
            return Outcome.REFUSED;
        }
        return commit(redis, new Command.Add(key, amount));
    }

    /** Returns whether a counter may have this value. */
    protected final boolean fits(long count) {
        return 0 <= count && count <= limit;
    }

    /** Runs the writes unless a watched key changed. An unanswered EXEC may have run, so it is never sent again. */
    protected Outcome commit(KeyValue redis, Command... writes) {
        try {
            return redis.exec(writes).isPresent() ? Outcome.DONE : Outcome.CONFLICT;
        } catch (OutcomeUnknown unanswered) {
            return Outcome.UNKNOWN;
        }
    }
}

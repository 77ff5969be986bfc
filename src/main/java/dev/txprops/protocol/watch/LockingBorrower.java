package dev.txprops.protocol.watch;

import dev.txprops.port.Clock;
import dev.txprops.port.Command;
import dev.txprops.port.Ids;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.Reply;
import java.time.Duration;
import java.util.Optional;

/** The same job, pessimistically: under a lock that has a lease, so that a dead holder blocks nobody for ever. */
public class LockingBorrower extends Borrower {
    private static final Duration LEASE = Duration.ofMillis(300);
    private static final Duration BACKOFF = Duration.ofMillis(100);

    private final Clock clock;
    private final Ids tokens;

    /** Creates a client. No two clients may draw the same token. */
    public LockingBorrower(KeyValueStore store, long limit, Clock clock, Ids tokens) {
        super(store, limit);
        this.clock = clock;
        this.tokens = tokens;
    }

    @Override
    protected Outcome tryAdd(KeyValue redis, String key, int amount) {
        String lock = "lock:" + key;
        String token = tokens.next();
        while (!redis.send(new Command.PutIfAbsent(lock, token, LEASE)).equals(Reply.OK)) {
            clock.sleep(BACKOFF);
        }
        if (!fits(redis.count(key) + amount)) {
            whileHolding(redis, lock, token, new Command.Delete(lock));
            return Outcome.REFUSED;
        }
        return write(redis, lock, token, new Command.Add(key, amount));
    }

    /** Makes the change and unlocks. */
    protected Outcome write(KeyValue redis, String lock, String token, Command.Add change) {
        return whileHolding(redis, lock, token, change, new Command.Delete(lock));
    }

    /** The lease can run out at any moment, so the store itself must check the token as it writes. */
    private Outcome whileHolding(KeyValue redis, String lock, String token, Command... writes) {
        redis.watch(lock);
        return redis.get(lock).equals(Optional.of(token)) ? commit(redis, writes) : Outcome.CONFLICT;
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import dev.txprops.sim.Inconclusive;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The rule for a server that we did not start. A run holds a database by giving its connection a name, which checks in
 * other processes see too. A key in any database that no run holds is somebody's data.
 */
final class GivenRedis {
    private static final String ERASE = "txprops.redisErase";
    private static final String CONSENT = "every-key";
    private static final String NAME = "txprops-";
    private static final Pattern FILLED = Pattern.compile("(?m)^db(\\d+):keys=(\\d+)");

    private GivenRedis() {}

    /**
     * Selects and claims a database, and returns its number.
     *
     * @throws Inconclusive if the server holds somebody's data
     */
    static synchronized int takeFirstFree(RedisLink link) {
        for (int number = 0; !link.send(RedisRequest.of("SELECT", "" + number)).isError(); number++) {
            if (take(link, number)) {
                return number;
            }
        }
        throw new Inconclusive("Redis at %s has no database left, and each worker needs one: use fewer workers"
                .formatted(link.address));
    }

    /** False if anything has changed since its last run: the server's owner may have begun to use it, or restarted it. */
    static boolean renew(Keyspace keyspace) {
        try {
            return take(keyspace.own(), keyspace.number);
        } catch (Inconclusive changed) {
            return false;
        }
    }

    static void release(RedisLink link) {
        link.require(RedisRequest.of("CLIENT", "SETNAME", ""));
    }

    private static boolean take(RedisLink link, int number) {
        boolean mayErase = mayErase();
        // In one block, so that two checks cannot both find a name free.
        link.later(RedisRequest.of("MULTI"));
        link.later(RedisRequest.of("CLIENT", "LIST"));
        link.later(RedisRequest.of("CLIENT", "SETNAME", NAME + number));
        link.later(RedisRequest.of("INFO", "keyspace"));
        List<Resp> seen = link.require(RedisRequest.of("EXEC")).list();
        String clients = seen.get(0).raw();
        if (isHeld(clients, "" + number)) {
            release(link);
            return false;
        }
        if (mayErase) {
            link.require(RedisRequest.of("FLUSHDB"));
            return true;
        }
        for (Matcher filled = FILLED.matcher(seen.get(2).raw()); filled.find(); ) {
            if (!isHeld(clients, filled.group(1))) {
                release(link);
                throw new Inconclusive(
                        "Redis at %s is not empty (keys in database %s: %s), and a check erases the databases that it uses. Name an empty server, or allow it to erase every key in any database there with -D%s=%s (on the command line, --redis-erase %5$s)"
                                .formatted(link.address, filled.group(1), filled.group(2), ERASE, CONSENT));
            }
        }
        return true;
    }

    private static boolean mayErase() {
        String consent = System.getProperty(ERASE, "").strip();
        if (!consent.isEmpty() && !consent.equalsIgnoreCase(CONSENT)) {
            throw new Inconclusive("the only value of -D%s and of --redis-erase is %s".formatted(ERASE, CONSENT));
        }
        return !consent.isEmpty();
    }

    private static boolean isHeld(String clients, String number) {
        return clients.contains(" name=" + NAME + number + " ");
    }
}

package dev.txprops.catalogue.redis;

import dev.txprops.protocol.watch.Outcome;
import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** One script checks and counts, so nothing can come between. It records the job's id, so it is safe to send again. */
class ScriptedCounters implements Counters {
    static final String COUNT = """
            -- count if it fits
            local sum = (redis.call('GET', KEYS[1]) or 0) + ARGV[1]
            if sum < 0 or sum > tonumber(ARGV[2]) then return 0 end
            redis.call('INCRBY', KEYS[1], ARGV[1])
            """;

    private static final String COUNT_ONCE = """
            -- count once
            if redis.call('SISMEMBER', KEYS[2], ARGV[3]) == 1 then return 1 end
            """ + COUNT + """
            return redis.call('SADD', KEYS[2], ARGV[3])
            """;

    private final JedisSocketFactory server;
    final int limit;

    ScriptedCounters(JedisSocketFactory server, int limit) {
        this.server = server;
        this.limit = limit;
    }

    @Override
    public Outcome add(String jobId, String key, int amount) {
        while (true) {
            try (Jedis jedis = new Jedis(server)) {
                return count(jedis, jobId, key, amount).equals(1L) ? Outcome.DONE : Outcome.REFUSED;
            } catch (JedisConnectionException lost) {
                // The script may or may not have run. Send it again.
            }
        }
    }

    Object count(Jedis jedis, String jobId, String key, int amount) {
        return jedis.eval(COUNT_ONCE, List.of(key, "jobs"), List.of("" + amount, "" + limit, jobId));
    }
}

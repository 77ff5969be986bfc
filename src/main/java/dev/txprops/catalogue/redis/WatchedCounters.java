package dev.txprops.catalogue.redis;

import dev.txprops.protocol.watch.Outcome;
import java.util.Objects;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisSocketFactory;
import redis.clients.jedis.Transaction;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** WATCH, GET, MULTI, INCRBY, EXEC, and again on a conflict. */
record WatchedCounters(JedisSocketFactory server, int limit) implements Counters {
    @Override
    public Outcome add(String jobId, String key, int amount) {
        while (true) {
            boolean execMayHaveRun = false;
            try (Jedis jedis = new Jedis(server)) {
                jedis.watch(key);
                long sum = Long.parseLong(Objects.requireNonNullElse(jedis.get(key), "0")) + amount;
                if (sum < 0 || sum > limit) {
                    return Outcome.REFUSED;
                }
                Transaction block = jedis.multi();
                block.incrBy(key, amount);
                execMayHaveRun = true;
                if (block.exec() != null) {
                    return Outcome.DONE;
                }
            } catch (JedisConnectionException lost) {
                if (execMayHaveRun) {
                    return Outcome.UNKNOWN;
                }
                // The watch died with the connection, so the attempt starts again from the top.
            }
        }
    }
}

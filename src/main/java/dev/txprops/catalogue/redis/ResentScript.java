package dev.txprops.catalogue.redis;

import java.util.List;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisSocketFactory;

/** Broken: the script does not record the job's id, and is still sent again after a lost reply. */
final class ResentScript extends ScriptedCounters {
    ResentScript(JedisSocketFactory server, int limit) {
        super(server, limit);
    }

    @Override
    Object count(Jedis jedis, String jobId, String key, int amount) {
        return jedis.eval(COUNT + "return 1", List.of(key), List.of("" + amount, "" + limit));
    }
}

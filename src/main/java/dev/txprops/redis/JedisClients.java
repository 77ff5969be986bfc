package dev.txprops.redis;

import dev.txprops.sim.Redis;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import redis.clients.jedis.ConnectionFactory;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.JedisPool;
import redis.clients.jedis.providers.PooledConnectionProvider;

/**
 * Jedis's own pools, set up for a run: they start no thread, register no MBean and never run out, since an actor would
 * wait for a connection where the scheduler cannot see it. Make one in the wiring; several nodes may share it. A single
 * connection needs no help: {@code new Jedis(redis::socket)}.
 */
public final class JedisClients {
    private JedisClients() {}

    /** Returns a pool of connections to {@code redis}. */
    @SuppressWarnings("deprecation") // Jedis 8 deprecates the class, which most code still uses.
    public static JedisPool pool(Redis redis) {
        return new JedisPool(
                unbounded(), redis::socket, DefaultJedisClientConfig.builder().build());
    }

    /**
     * Returns what a pooled client is made from: {@code new JedisPooled(connections(redis))} up to Jedis 7, and {@code
     * RedisClient.builder().connectionProvider(connections(redis)).build()} in later versions.
     */
    public static PooledConnectionProvider connections(Redis redis) {
        return new PooledConnectionProvider(
                new ConnectionFactory(
                        redis::socket, DefaultJedisClientConfig.builder().build()),
                unbounded());
    }

    private static <T> GenericObjectPoolConfig<T> unbounded() {
        GenericObjectPoolConfig<T> config = new GenericObjectPoolConfig<>();
        config.setJmxEnabled(false);
        config.setMaxTotal(-1);
        config.setMaxIdle(-1);
        return config;
    }
}

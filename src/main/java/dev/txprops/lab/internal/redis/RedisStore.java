package dev.txprops.lab.internal.redis;

import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.sim.Inconclusive;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.util.JedisURIHelper;

/** The keys under a fresh prefix on a real server. It touches no others, and {@link #close} removes those it wrote. */
final class RedisStore implements KeyValueStore, AutoCloseable {
    private final URI server;
    private final String prefix = "txprops:" + UUID.randomUUID() + ":";
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    /** Takes an address of the form {@code redis://HOST:PORT}, and does not connect yet. */
    public RedisStore(String address) {
        // The address is not echoed, as it may hold a password.
        String wrong = "the server's address must have the form redis://HOST:PORT";
        try {
            server = new URI(address.strip());
        } catch (URISyntaxException malformed) {
            throw new IllegalArgumentException(wrong, malformed);
        }
        if (!JedisURIHelper.isValid(server)
                || !JedisURIHelper.isRedisScheme(server)
                || server.getPort() > 0xFFFF
                || !server.getPath().matches("/?\\d{0,9}")) {
            throw new IllegalArgumentException(wrong);
        }
    }

    /** HOST:PORT. */
    String server() {
        return server.getHost() + ":" + server.getPort();
    }

    String prefix() {
        return prefix;
    }

    /**
     * Opens a connection.
     *
     * @throws Inconclusive if the server is unreachable or turns us away
     */
    @Override
    public KeyValue connect() {
        try {
            return new RedisConnection(new Jedis(server), prefix, written::add);
        } catch (JedisException failure) {
            throw unreachable(failure);
        }
    }

    /** A server that wants a password accepts the connection, and objects only to the first command. */
    void requireReachable() {
        try (Jedis jedis = new Jedis(server)) {
            jedis.ping();
        } catch (JedisException failure) {
            throw unreachable(failure);
        }
    }

    /** Asks the server, on a new connection, for each key that was written: its full name and its value. */
    Map<String, String> contents() {
        try (Jedis jedis = new Jedis(server)) {
            Map<String, String> contents = new TreeMap<>();
            written.forEach(key -> contents.compute(key, (name, absent) -> jedis.get(name)));
            return contents;
        } catch (JedisException failure) {
            throw unreachable(failure);
        }
    }

    private Inconclusive unreachable(JedisException failure) {
        return new Inconclusive("cannot reach Redis at " + server() + ": " + reason(failure));
    }

    /** Jedis keeps the reason for a failed connection in a suppressed exception, or in the cause. */
    private static String reason(Throwable failure) {
        Throwable under = failure.getSuppressed().length > 0 ? failure.getSuppressed()[0] : failure.getCause();
        return under == null ? String.valueOf(failure.getMessage()) : reason(under);
    }

    @Override
    public void close() {
        if (written.isEmpty()) {
            return;
        }
        try (Jedis jedis = new Jedis(server)) {
            jedis.del(written.toArray(String[]::new));
            written.clear();
        } catch (JedisException failure) {
            throw new Inconclusive(
                    "cannot remove the keys %s* from %s: %s".formatted(prefix, server(), reason(failure)));
        }
    }
}

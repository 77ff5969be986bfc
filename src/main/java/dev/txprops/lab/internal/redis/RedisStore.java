package dev.txprops.lab.internal.redis;

import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.kv.redis.RespKeyValue;
import dev.txprops.sim.internal.kv.redis.server.Bytes;
import dev.txprops.sim.internal.kv.redis.server.CommandTable;
import dev.txprops.sim.internal.kv.redis.server.RedisLink;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.RedisUrl;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The keys under a fresh prefix on a real server. It touches no others, and {@link #close} removes those it wrote. A
 * server that is unreachable, or that turns us away, is {@link Inconclusive}.
 */
final class RedisStore implements KeyValueStore, AutoCloseable {
    private final RedisUrl server;
    private final String prefix = "txprops:" + UUID.randomUUID() + ":";
    private final Set<String> written = ConcurrentHashMap.newKeySet();

    /** Takes an address of the form {@code redis://HOST:PORT}, and does not connect yet. */
    RedisStore(String address) {
        server = RedisUrl.parse(address);
    }

    /** HOST:PORT. */
    String server() {
        return server.toString();
    }

    String prefix() {
        return prefix;
    }

    @Override
    public KeyValue connect() {
        return new Prefixed();
    }

    /** Asks the server, on a new connection, for each key that was written: its full name and its value. */
    Map<String, String> contents() {
        try (RedisLink link = RedisLink.plain(server)) {
            Map<String, String> contents = new TreeMap<>();
            for (String key : written) {
                if (link.require(RedisRequest.of("GET", key)).toJava() instanceof String value) {
                    contents.put(Bytes.decode(key), value);
                }
            }
            return contents;
        }
    }

    @Override
    public void close() {
        if (written.isEmpty()) {
            return;
        }
        try (RedisLink link = RedisLink.plain(server)) {
            link.require(new RedisRequest(
                    Stream.concat(Stream.of("DEL"), written.stream()).toList()));
            written.clear();
        } catch (Inconclusive failure) {
            throw new Inconclusive("cannot remove the keys %s*: %s".formatted(prefix, failure.getMessage()));
        }
    }

    private final class Prefixed extends RespKeyValue {
        private final RedisLink link = RedisLink.plain(server);
        private boolean closed;

        @Override
        protected Resp last(List<RedisRequest> requests) {
            if (closed) {
                throw new ConnectionClosed();
            }
            List<Resp> replies = link.send(requests.stream().map(this::prefixed).toList());
            // A transaction's own commands fail only by the server's set-up: its rights, or no memory left.
            if (CommandTable.isTransactional(requests.get(0))) {
                replies.stream().filter(Resp::isError).findFirst().ifPresent(error -> {
                    throw new Inconclusive("Redis refused a command: " + error);
                });
            }
            return replies.get(replies.size() - 1);
        }

        private RedisRequest prefixed(RedisRequest request) {
            String key = prefix + request.word(1);
            if (CommandTable.mayWrite(request)) {
                written.add(key);
            }
            return request.size() == 1 ? request : request.with(1, key);
        }

        @Override
        public void close() {
            closed = true;
            link.close();
        }
    }
}

package dev.txprops.lab.internal.redis;

import static redis.clients.jedis.Protocol.Command.EXEC;
import static redis.clients.jedis.Protocol.Command.MULTI;
import static redis.clients.jedis.Protocol.Command.UNWATCH;
import static redis.clients.jedis.Protocol.Command.WATCH;

import dev.txprops.port.Command;
import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.KeyValue;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Reply;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.kv.redis.SessionKeyValue;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** The key-value port on one Jedis connection, with a prefix on every key. */
final class RedisConnection implements KeyValue {
    private final Jedis jedis;
    private final String prefix;
    private final Consumer<String> mayWrite;
    private boolean closed;

    RedisConnection(Jedis jedis, String prefix, Consumer<String> mayWrite) {
        this.jedis = jedis;
        this.prefix = prefix;
        this.mayWrite = mayWrite;
    }

    @Override
    public Reply send(Command command) {
        return reply(request(command));
    }

    @Override
    public void watch(String key) {
        accepted(request(WATCH, prefix + key));
    }

    @Override
    public void unwatch() {
        accepted(request(UNWATCH));
    }

    @Override
    public Optional<List<Reply>> exec(Command... commands) {
        accepted(request(MULTI));
        for (Command command : commands) {
            accepted(request(command));
        }
        return Optional.ofNullable((List<?>) accepted(request(EXEC)))
                .map(replies -> replies.stream().map(RedisConnection::reply).toList());
    }

    @Override
    public void close() {
        closed = true;
        try {
            jedis.close();
        } catch (JedisConnectionException alreadyLost) {
            // Jedis closes the socket even when its last flush fails.
        }
    }

    private @Nullable Object request(Command command) {
        String key = prefix + command.key();
        if (!(command instanceof Command.Get)) {
            mayWrite.accept(key);
        }
        String[] words = SessionKeyValue.words(command, key);
        return request(Protocol.Command.valueOf(words[0]), Arrays.copyOfRange(words, 1, words.length));
    }

    /** Returns the raw reply. An error is returned too, as it is inside the reply to EXEC. */
    private @Nullable Object request(Protocol.Command name, String... arguments) {
        if (closed) {
            // Jedis would reconnect by itself, and the watches would be gone without a word.
            throw new ConnectionClosed();
        }
        try {
            return jedis.sendCommand(name, arguments);
        } catch (JedisDataException error) {
            return error;
        } catch (JedisConnectionException lost) {
            close();
            throw new OutcomeUnknown("the connection to Redis was lost", lost);
        }
    }

    /** For requests that fail only by the server's set-up: a password, a read-only replica, no memory left. */
    private @Nullable Object accepted(@Nullable Object raw) {
        if (raw instanceof JedisDataException error) {
            close();
            throw new Inconclusive("Redis refused a command: " + error.getMessage());
        }
        return raw;
    }

    private static Reply reply(@Nullable Object raw) {
        if (raw instanceof byte[] text) {
            return new Reply.Text(new String(text, StandardCharsets.UTF_8));
        }
        if (raw instanceof Long count) {
            return new Reply.Count(count);
        }
        return raw == null ? Reply.NIL : new Reply.Failure(String.valueOf(((JedisDataException) raw).getMessage()));
    }
}

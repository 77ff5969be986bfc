package owncode;

import dev.txprops.port.Command;
import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.KeyValue;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Reply;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/** The adapter that the manual offers for copying. */
record JedisKeyValue(Jedis jedis) implements KeyValue {
    @Override
    public Reply send(Command command) {
        return reply(call(words(command)));
    }

    @Override
    public void watch(String key) {
        call("WATCH", key);
    }

    @Override
    public void unwatch() {
        call("UNWATCH");
    }

    @Override
    public Optional<List<Reply>> exec(Command... commands) {
        call("MULTI");
        Stream.of(commands).forEach(command -> call(words(command)));
        return Optional.ofNullable((List<?>) call("EXEC"))
                .map(replies -> replies.stream().map(JedisKeyValue::reply).toList());
    }

    @Override
    public void close() {
        jedis.close();
    }

    private Object call(String... words) {
        if (jedis.isBroken()) {
            throw new ConnectionClosed(); // Never reconnect here: the watches would be gone.
        }
        try {
            return jedis.sendCommand(Protocol.Command.valueOf(words[0]), Arrays.copyOfRange(words, 1, words.length));
        } catch (JedisDataException refused) {
            if (List.of("WATCH", "UNWATCH", "MULTI", "EXEC").contains(words[0])) {
                throw refused;
            }
            return refused;
        } catch (JedisConnectionException lost) {
            throw new OutcomeUnknown("the connection was lost", lost);
        }
    }

    private static String[] words(Command command) {
        String key = command.key();
        if (command instanceof Command.Put put) {
            return new String[] {"SET", key, put.value()};
        } else if (command instanceof Command.PutIfAbsent put) {
            return new String[] {
                "SET", key, put.value(), "NX", "PX", "" + put.lease().toMillis()
            };
        } else if (command instanceof Command.Add add) {
            return new String[] {"INCRBY", key, "" + add.amount()};
        } else if (command instanceof Command.Expire expire) {
            return new String[] {"PEXPIRE", key, "" + expire.lease().toMillis()};
        }
        return new String[] {command instanceof Command.Delete ? "DEL" : "GET", key};
    }

    private static Reply reply(Object raw) {
        if (raw instanceof byte[] text) {
            return new Reply.Text(new String(text, StandardCharsets.UTF_8));
        } else if (raw instanceof Exception refused) {
            return new Reply.Failure(refused.getMessage());
        }
        return raw == null ? Reply.NIL : new Reply.Count((Long) raw);
    }
}

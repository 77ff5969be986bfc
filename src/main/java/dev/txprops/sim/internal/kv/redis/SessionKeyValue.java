package dev.txprops.sim.internal.kv.redis;

import dev.txprops.port.Command;
import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.KeyValue;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Reply;
import dev.txprops.sim.internal.kv.redis.server.Bytes;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The key-value port on a {@link RedisSession}. */
public final class SessionKeyValue implements KeyValue {
    private final RedisSession session;

    SessionKeyValue(RedisSession session) {
        this.session = session;
    }

    /** The Redis command that {@code command} stands for. */
    public static String[] words(Command command, String key) {
        if (command instanceof Command.Put put) {
            return new String[] {"SET", key, put.value()};
        } else if (command instanceof Command.PutIfAbsent put) {
            return new String[] {
                "SET", key, put.value(), "NX", "PX", "" + put.lease().toMillis()
            };
        } else if (command instanceof Command.Add add) {
            return Math.abs(add.amount()) == 1
                    ? new String[] {add.amount() == 1 ? "INCR" : "DECR", key}
                    : new String[] {"INCRBY", key, "" + add.amount()};
        } else if (command instanceof Command.Expire expire) {
            return new String[] {"PEXPIRE", key, "" + expire.lease().toMillis()};
        }
        return new String[] {command instanceof Command.Delete ? "DEL" : "GET", key};
    }

    @Override
    public Reply send(Command command) {
        return reply(last(List.of(request(command))));
    }

    @Override
    public void watch(String key) {
        last(List.of(RedisRequest.ofText("WATCH", key)));
    }

    @Override
    public void unwatch() {
        last(List.of(RedisRequest.of("UNWATCH")));
    }

    @Override
    public Optional<List<Reply>> exec(Command... commands) {
        List<RedisRequest> block = new ArrayList<>(List.of(RedisRequest.of("MULTI")));
        Stream.of(commands).forEach(command -> block.add(request(command)));
        block.add(RedisRequest.of("EXEC"));
        Resp replies = last(block);
        return replies.isNil()
                ? Optional.empty()
                : Optional.of(
                        replies.list().stream().map(SessionKeyValue::reply).toList());
    }

    @Override
    public void close() {
        session.engine().task();
        session.close();
    }

    private Resp last(List<RedisRequest> requests) {
        boolean closed = session.isClosed();
        List<Resp> replies = session.send(requests);
        if (replies.size() < requests.size()) {
            throw session.blameOnFault(
                    closed ? new ConnectionClosed() : new OutcomeUnknown("the connection closed before the reply"));
        }
        return replies.get(replies.size() - 1);
    }

    private static RedisRequest request(Command command) {
        return RedisRequest.ofText(words(command, command.key()));
    }

    private static Reply reply(Resp reply) {
        if (reply.isNil()) {
            return Reply.NIL;
        }
        String text = Bytes.decode(reply.raw());
        return reply.isError()
                ? new Reply.Failure(text)
                : reply.type() == ':' ? new Reply.Count(reply.number()) : new Reply.Text(text);
    }
}

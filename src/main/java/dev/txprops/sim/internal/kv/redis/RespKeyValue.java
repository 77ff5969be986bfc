package dev.txprops.sim.internal.kv.redis;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Reply;
import dev.txprops.sim.internal.kv.redis.server.Bytes;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The key-value port in Redis's own commands. */
public abstract class RespKeyValue implements KeyValue {
    /** Sends the commands together, and returns the reply to the last. */
    protected abstract Resp last(List<RedisRequest> requests);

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
                : Optional.of(replies.list().stream().map(RespKeyValue::reply).toList());
    }

    private static RedisRequest request(Command command) {
        String key = command.key();
        if (command instanceof Command.Put put) {
            return RedisRequest.ofText("SET", key, put.value());
        } else if (command instanceof Command.PutIfAbsent put) {
            return RedisRequest.ofText(
                    "SET", key, put.value(), "NX", "PX", "" + put.lease().toMillis());
        } else if (command instanceof Command.Add add) {
            return Math.abs(add.amount()) == 1
                    ? RedisRequest.ofText(add.amount() == 1 ? "INCR" : "DECR", key)
                    : RedisRequest.ofText("INCRBY", key, "" + add.amount());
        } else if (command instanceof Command.Expire expire) {
            return RedisRequest.ofText("PEXPIRE", key, "" + expire.lease().toMillis());
        }
        return RedisRequest.ofText(command instanceof Command.Delete ? "DEL" : "GET", key);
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

package dev.txprops.sim.internal.kv.redis;

import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import org.jspecify.annotations.Nullable;

/** What a client says about its own connection. No other client can tell, so none of it is a step. */
final class Handshake {
    int protocol = 2;
    String database = "0";

    private final SimRedis redis;
    private @Nullable String clientName;

    Handshake(SimRedis redis) {
        this.redis = redis;
    }

    /** Null if the command is no part of a handshake. Any password is accepted. */
    @Nullable
    Resp answer(RedisRequest request) {
        return switch (request.name()) {
            case "AUTH", "QUIT" -> Resp.OK;
            case "PING" -> request.size() == 1 ? Resp.status("PONG") : Resp.bulk(request.word(1));
            case "HELLO" -> hello(request.word(1));
            case "SELECT" -> {
                database = request.word(1);
                yield Resp.OK;
            }
            case "CLIENT" -> client(request);
            default -> null;
        };
    }

    private Resp hello(String version) {
        if (!version.matches("[23]?")) {
            return Resp.error("NOPROTO unsupported protocol version");
        }
        protocol = version.isEmpty() ? protocol : Integer.parseInt(version);
        return redis.keyspace.greeting(protocol);
    }

    private @Nullable Resp client(RedisRequest request) {
        return switch (request.option(1)) {
            case "SETINFO" -> Resp.OK;
            case "GETNAME" -> Resp.bulk(clientName);
            case "SETNAME" -> {
                clientName = request.word(2);
                yield Resp.OK;
            }
            default -> null;
        };
    }
}

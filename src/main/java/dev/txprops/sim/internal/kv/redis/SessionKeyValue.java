package dev.txprops.sim.internal.kv.redis;

import dev.txprops.port.ConnectionClosed;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import java.util.List;

/** The key-value port on a {@link RedisSession}. */
final class SessionKeyValue extends RespKeyValue {
    private final RedisSession session;

    SessionKeyValue(RedisSession session) {
        this.session = session;
    }

    @Override
    public void close() {
        session.engine().task();
        session.close();
    }

    @Override
    protected Resp last(List<RedisRequest> requests) {
        boolean closed = session.isClosed();
        List<Resp> replies = session.send(requests);
        if (replies.size() < requests.size()) {
            throw session.blameOnFault(
                    closed ? new ConnectionClosed() : new OutcomeUnknown("the connection closed before the reply"));
        }
        return replies.get(replies.size() - 1);
    }
}

package dev.txprops.sim.internal.kv.redis;

import dev.txprops.sim.internal.kv.redis.server.Bytes;
import dev.txprops.sim.internal.kv.redis.server.CommandTable;
import dev.txprops.sim.internal.kv.redis.server.Interpreter;
import dev.txprops.sim.internal.kv.redis.server.Interpreter.Answer;
import dev.txprops.sim.internal.kv.redis.server.RedisLink;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.runtime.Task;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server's end of a {@link RedisSession}. It holds a real connection only while it watches keys. */
final class ServerEnd {
    /** Kept only in a detailed run. */
    final Set<State.Hold> watches = new LinkedHashSet<>();

    private final SimRedis redis;
    private @Nullable RedisLink watching;

    ServerEnd(SimRedis redis) {
        this.redis = redis;
    }

    /** Runs a command, or with EXEC those that are {@code queued}. */
    Resp run(@Nullable Task task, RedisRequest request, @Nullable List<RedisRequest> queued, int protocol) {
        (queued == null ? List.of(request) : queued).forEach(this::expect);
        if (BlockedClients.blocks(request)) {
            return redis.heard(redis.waiters.attempt(request, protocol), task);
        }
        if (request.name().equals("UNWATCH")) {
            unwatch();
            return Resp.OK;
        }
        RedisLink link = watching != null ? watching : redis.keyspace.borrow(protocol);
        Answer answer;
        try {
            answer = queued == null ? redis.interpreter.run(link, request) : redis.interpreter.exec(link, queued);
        } finally {
            if (request.name().equals("WATCH")) {
                watching = link;
            } else if (watching == null || queued != null) {
                release(link);
            }
        }
        if (request.name().equals("WATCH") && task != null && redis.engine.isDetailed()) {
            request.from(1).forEach(key -> watches.add(new State.Hold(task.lane(), "watching " + Bytes.word(key))));
        }
        return redis.heard(answer, task);
    }

    private void expect(RedisRequest request) {
        redis.written |= CommandTable.mayWrite(request);
        if (Interpreter.runsScript(request) || Interpreter.managesScripts(request)) {
            redis.scripts.depend();
            if (redis.interpreter.affectsLaterScripts(request)) {
                redis.scripts.write();
            }
        }
    }

    void unwatch() {
        if (watching != null) {
            watching.later(RedisRequest.of("UNWATCH"));
            release(watching);
        }
    }

    private void release(RedisLink link) {
        watching = null;
        watches.clear();
        redis.keyspace.giveBack(link);
    }
}

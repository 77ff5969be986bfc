package dev.txprops.sim.internal.kv.redis;

import dev.txprops.sim.internal.kv.redis.server.CommandTable;
import dev.txprops.sim.internal.kv.redis.server.Interpreter.Ran;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import dev.txprops.sim.internal.runtime.Signal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The background passes that have read keys, and must run again when one of those is different. Any argument of a
 * command counts as a key: a wrong guess costs only a needless round.
 */
final class Readers {
    private record Seen(Signal signal, List<Resp> content) {}

    private final SimRedis redis;
    private final Map<String, Seen> seen = new TreeMap<>();

    Readers(SimRedis redis) {
        this.redis = redis;
    }

    /** Hears of a command of the running pass. */
    void read(Ran ran) {
        RedisRequest request = ran.request();
        if (CommandTable.readsUnnamedKeys(request)) {
            redis.keys.read();
        } else if (!ran.changed() || CommandTable.takesContent(request)) {
            for (String key : request.from(1)) {
                Signal signal = seen.computeIfAbsent(key, any -> new Seen(redis.keys.newSignal(), content(key))).signal;
                signal.watch();
                // A pass that has taken one job off a queue must come back for the next.
                if (ran.changed()) {
                    signal.raise();
                }
            }
        }
    }

    void changed(RedisRequest change) {
        redis.keys.wakePasses();
        Collection<String> keys = change.name().startsWith("FLUSH") ? List.copyOf(seen.keySet()) : change.from(1);
        for (String key : keys) {
            Seen before = seen.get(key);
            if (before != null) {
                List<Resp> content = content(key);
                // A stream's groups are no part of its content.
                if (!content.equals(before.content) || change.name().startsWith("X")) {
                    seen.put(key, new Seen(before.signal, content));
                    before.signal.raise();
                }
            }
        }
    }

    private List<Resp> content(String key) {
        return redis.interpreter.contents(key);
    }
}

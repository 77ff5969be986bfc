package dev.txprops.sim.internal.kv.redis;

import dev.txprops.sim.internal.kv.redis.server.Bytes;
import dev.txprops.sim.internal.kv.redis.server.Interpreter;
import dev.txprops.sim.internal.kv.redis.server.RedisRequest;
import dev.txprops.sim.internal.kv.redis.server.Resp;
import dev.txprops.sim.internal.kv.redis.server.Scripts;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Commands, replies and keys as stories and pages show them. */
final class RedisWording {
    private RedisWording() {}

    /** As typed, but a script by its first line, even if it was sent by its hash. */
    static Supplier<String> command(RedisRequest request, Interpreter interpreter) {
        if (!Interpreter.runsScript(request)) {
            return request::toString;
        }
        String known = interpreter.script(request);
        return () -> {
            // After NOSCRIPT, a client sends the text.
            String script = known != null ? known : interpreter.script(request);
            return (script == null ? request : request.with(1, Scripts.firstLine(script))).toString();
        };
    }

    static Supplier<String> block(List<RedisRequest> block, Interpreter interpreter) {
        List<Supplier<String>> commands =
                block.stream().map(request -> command(request, interpreter)).toList();
        return () ->
                commands.stream().map(text -> text.get() + "; ").collect(Collectors.joining("", "MULTI; ", "EXEC"));
    }

    static String reply(RedisRequest request, Resp reply) {
        return switch (request.name()) {
            case "WATCH", "UNWATCH", "DISCARD" -> reply.equals(Resp.OK) ? "" : reply.toString();
            case "EXEC" -> reply.isNil() ? "nil (a watched key changed)" : reply.toString();
            default -> reply.toString();
        };
    }

    /** A key and its value, from the key, its type and its content. */
    static List<String> row(Resp key) {
        String type = key.list().get(1).raw();
        Resp content = key.list().get(2);
        String value = switch (type) {
            case "hash" -> braces(pairs(content, "=").sorted());
            case "zset" -> braces(pairs(content, ": "));
            case "set" -> braces(content.list().stream().map(Resp::toString));
            case "stream" ->
                content.list().stream()
                        .map(entry -> entry.list().get(0) + " "
                                + braces(pairs(entry.list().get(1), "=")))
                        .collect(Collectors.joining(", ", "[", "]"));
            default -> content.toString();
        };
        return List.of(Bytes.word(key.list().get(0).raw()), type.equals("string") ? value : type + " " + value);
    }

    private static Stream<String> pairs(Resp flat, String between) {
        List<Resp> items = flat.list();
        return IntStream.range(0, items.size() / 2).mapToObj(i -> items.get(2 * i) + between + items.get(2 * i + 1));
    }

    private static String braces(Stream<String> items) {
        return items.collect(Collectors.joining(", ", "{", "}"));
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import dev.txprops.sim.Inconclusive;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** One numbered database of a server, for one run at a time, with the connections that it keeps between runs. */
public final class Keyspace {
    final int number;

    private final Runnable onDiscard;
    private final RedisLink own;
    private final List<RedisLink> links = new CopyOnWriteArrayList<>();
    private final Map<Integer, Deque<RedisLink>> idle = new HashMap<>();
    private final Map<String, Long> arities = new HashMap<>();

    /** The URL that named its server; empty for a private one. */
    final String url;

    Keyspace(String url, RedisLink own, int number, Runnable onDiscard) {
        this.url = url;
        this.own = own;
        this.number = number;
        this.onDiscard = onDiscard;
        links.add(own);
    }

    /** The connection for our own commands and for invariants. It speaks version 2. */
    public RedisLink own() {
        return own;
    }

    /** A connection that watches nothing. */
    public RedisLink borrow(int protocol) {
        RedisLink link =
                idle.computeIfAbsent(protocol, none -> new ArrayDeque<>()).poll();
        if (link == null) {
            link = new RedisLink(own.address, protocol);
            links.add(link);
            link.require(RedisRequest.of("SELECT", "" + number));
        }
        return link;
    }

    public void giveBack(RedisLink link) {
        idle.computeIfAbsent(link.protocol, none -> new ArrayDeque<>()).push(link);
    }

    /** What the server answers to HELLO. */
    public Resp greeting(int protocol) {
        RedisLink link = borrow(protocol);
        giveBack(link);
        return link.greeting;
    }

    /**
     * Whether the command has a number of words that the server accepts.
     *
     * @throws Inconclusive if this version of the server lacks the command, which the user's own may have
     */
    public boolean fits(RedisRequest request) {
        long arity = arities.computeIfAbsent(request.name(), name -> {
            Resp info =
                    own.require(RedisRequest.of("COMMAND", "INFO", name)).list().get(0);
            if (info.isNil()) {
                throw new Inconclusive(
                        "Redis %s has no command %s; use a newer one".formatted(about(own, "version"), name));
            }
            return info.list().get(1).number();
        });
        return arity < 0 ? request.size() >= -arity : request.size() == arity;
    }

    static String about(RedisLink link, String field) {
        List<Resp> fields = link.greeting.list();
        return fields.get(fields.indexOf(Resp.bulk(field)) + 1).raw();
    }

    public boolean isUsable() {
        return links.stream().allMatch(RedisLink::isUsable);
    }

    void discard() {
        links.forEach(RedisLink::close);
        onDiscard.run();
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.server.Launch;
import dev.txprops.sim.internal.server.PrivateServer;
import dev.txprops.sim.internal.server.Programs;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Lends each run an empty {@link Keyspace}: on the server that the user names, or else on a private one. Runs that
 * overlap get a private server each, as Redis has one thread.
 */
public final class Keyspaces {
    private static final String URL = "txprops.redis";
    private static final Map<String, Deque<Keyspace>> IDLE = new ConcurrentHashMap<>();

    private Keyspaces() {}

    /**
     * Returns an empty keyspace.
     *
     * @throws Inconclusive if there is no server, or it holds somebody's data
     */
    public static Keyspace borrow() {
        String url = System.getProperty(URL, "").strip();
        Keyspace idle = idle(url).poll();
        if (url.isEmpty()) {
            return idle != null ? idle : startPrivate();
        }
        if (idle != null) {
            if (GivenRedis.renew(idle)) {
                return idle;
            }
            idle.discard();
        }
        return claim(url);
    }

    /** Takes a keyspace back, and removes its keys if the run {@code wrote} any. */
    public static void giveBack(Keyspace keyspace, boolean wrote) {
        try {
            if (keyspace.isUsable()) {
                if (wrote) {
                    keyspace.own().require(RedisRequest.of("FLUSHDB"));
                }
                if (!keyspace.url.isEmpty()) {
                    GivenRedis.release(keyspace.own());
                }
                idle(keyspace.url).push(keyspace);
                return;
            }
        } catch (Inconclusive gone) {
            // The run is over and its verdict stands. The next one reports the server, if it is still away.
        }
        keyspace.discard();
    }

    private static Deque<Keyspace> idle(String url) {
        return IDLE.computeIfAbsent(url, none -> new ConcurrentLinkedDeque<>());
    }

    private static Keyspace startPrivate() {
        Path program = Programs.find("redis-server")
                .or(() -> Programs.find("valkey-server"))
                .orElseThrow(() -> new Inconclusive(
                        "this scenario needs Redis 7 or later: install it (apt install redis-server, or brew install redis), or name an empty server with -D%s=redis://HOST:PORT"
                                .formatted(URL)));
        String password = UUID.randomUUID().toString();
        RedisUrl address =
                new RedisUrl(InetAddress.getLoopbackAddress().getHostAddress(), PrivateServer.freePort(), password, 0);
        String settings =
                "bind %s\nport %s\nrequirepass %s\nsave \"\"".formatted(address.host(), address.port(), password);
        Launch launch = new Launch("Redis", List.of(program.toString(), "./redis.conf"))
                .with("SETTINGS", settings)
                .after(List.of("/bin/sh", "-c", "printf '%s\\n' \"$SETTINGS\" > redis.conf"));
        PrivateServer server = PrivateServer.start(launch, () -> answers(address));
        try {
            return new Keyspace("", connect(address), 0, server::close);
        } catch (Inconclusive unfit) {
            server.close();
            throw unfit;
        }
    }

    private static boolean answers(RedisUrl address) {
        try {
            new RedisLink(address, 2).close();
            return true;
        } catch (Inconclusive notYet) {
            return false;
        }
    }

    private static RedisLink connect(RedisUrl address) {
        RedisLink link = new RedisLink(address, 2);
        String version = Keyspace.about(link, "version");
        if (!Keyspace.about(link, "mode").equals("standalone")) {
            link.close();
            throw new Inconclusive(
                    "the Redis at %s is part of a cluster or a sentinel; name a plain one".formatted(address));
        }
        if (version.matches("[0-6]\\..*")) {
            link.close();
            throw new Inconclusive(
                    "virtual time needs Redis 7 or later, and the one at %s is %s".formatted(address, version));
        }
        return link;
    }

    private static Keyspace claim(String url) {
        RedisUrl address;
        try {
            address = RedisUrl.parse(url);
        } catch (IllegalArgumentException malformed) {
            throw new Inconclusive(String.valueOf(malformed.getMessage()));
        }
        if (address.database() != 0) {
            throw new Inconclusive("leave the database number out of Redis's URL: each worker takes one of its own");
        }
        RedisLink link = connect(address);
        try {
            return new Keyspace(url, link, GivenRedis.takeFirstFree(link), () -> {});
        } catch (Inconclusive refused) {
            link.close();
            throw refused;
        }
    }
}

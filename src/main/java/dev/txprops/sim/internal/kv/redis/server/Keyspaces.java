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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lends each run an empty {@link Keyspace}: on the server that the user names, or else on a private one. Runs that
 * overlap get a private server each, as Redis has one thread.
 */
public final class Keyspaces {
    private static final String URL = "txprops.redis";
    private static final String ERASE = "txprops.redisErase";
    private static final String CONSENT = "every-key";
    private static final Pattern FILLED = Pattern.compile("(?m)^db(\\d+):keys=(\\d+)");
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
        if (idle != null) {
            if (url.isEmpty() || isStillEmpty(idle)) {
                return idle;
            }
            idle.discard();
        }
        return url.isEmpty() ? startPrivate() : claim(url);
    }

    /** Takes a keyspace back, and removes its keys if the run {@code wrote} any. */
    public static void giveBack(Keyspace keyspace, boolean wrote) {
        try {
            if (keyspace.isUsable()) {
                if (wrote) {
                    keyspace.own().require(RedisRequest.of("FLUSHDB"));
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

    /** Between our runs, the server's owner may have begun to use it, or restarted it. */
    private static boolean isStillEmpty(Keyspace keyspace) {
        try {
            return keyspace.own().require(RedisRequest.of("DBSIZE")).number() == 0;
        } catch (Inconclusive gone) {
            return false;
        }
    }

    private static Keyspace startPrivate() {
        Path program = Programs.find("redis-server")
                .or(() -> Programs.find("valkey-server"))
                .orElseThrow(() -> new Inconclusive(
                        "this scenario needs Redis 7 or later: install it (apt install redis-server, or brew install redis), or name an empty server with -D%s=redis://HOST:PORT"
                                .formatted(URL)));
        String password = UUID.randomUUID().toString();
        RedisUrl address =
                new RedisUrl(InetAddress.getLoopbackAddress().getHostAddress(), PrivateServer.freePort(), password);
        String settings =
                "bind %s\nport %s\nrequirepass %s\nsave \"\"".formatted(address.host(), address.port(), password);
        Launch launch = new Launch("Redis", List.of(program.toString(), "./redis.conf"))
                .with("SETTINGS", settings)
                .after(List.of("/bin/sh", "-c", "printf '%s\\n' \"$SETTINGS\" > redis.conf"));
        PrivateServer server = PrivateServer.start(launch, () -> answers(address));
        try {
            return new Keyspace("", address, connect(address), 0, server::close);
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

    /**
     * Takes the first database that no other check holds, in this process or another. A connection's name is its claim,
     * which ends when the connection does.
     */
    private static synchronized Keyspace claim(String url) {
        RedisUrl address = RedisUrl.parse(url);
        String consent = System.getProperty(ERASE, "").strip();
        if (!consent.isEmpty() && !consent.equalsIgnoreCase(CONSENT)) {
            throw new Inconclusive("the only value of -D%s is %s".formatted(ERASE, CONSENT));
        }
        RedisLink link = connect(address);
        try {
            for (int number = 0;
                    !link.send(RedisRequest.of("SELECT", "" + number)).isError();
                    number++) {
                // In one block, so that two checks cannot both find a name free.
                link.later(RedisRequest.of("MULTI"));
                link.later(RedisRequest.of("CLIENT", "LIST"));
                link.later(RedisRequest.of("CLIENT", "SETNAME", "txprops-" + number));
                link.later(RedisRequest.of("INFO", "keyspace"));
                List<Resp> seen = link.require(RedisRequest.of("EXEC")).list();
                String clients = seen.get(0).raw();
                if (!isClaimed(clients, "" + number)) {
                    if (consent.isEmpty()) {
                        requireEmpty(address, seen.get(2).raw(), clients);
                    } else {
                        link.require(RedisRequest.of("FLUSHDB"));
                    }
                    return new Keyspace(url, address, link, number, () -> {});
                }
                link.require(RedisRequest.of("CLIENT", "SETNAME", ""));
            }
            throw new Inconclusive("Redis at %s has no database left, and each worker needs one: use fewer workers"
                    .formatted(address));
        } catch (Inconclusive refused) {
            link.close();
            throw refused;
        }
    }

    private static boolean isClaimed(String clients, String number) {
        return clients.contains(" name=txprops-" + number + " ");
    }

    private static void requireEmpty(RedisUrl address, String info, String clients) {
        for (Matcher filled = FILLED.matcher(info); filled.find(); ) {
            if (!isClaimed(clients, filled.group(1))) {
                throw new Inconclusive(
                        "Redis at %s is not empty (keys in database %s: %s), and a check erases the databases that it uses. Name an empty server, or allow it to erase every key in any database there with -D%s=%s"
                                .formatted(address, filled.group(1), filled.group(2), ERASE, CONSENT));
            }
        }
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import dev.txprops.sim.Inconclusive;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A real connection to the server. Every failure of it is {@link Inconclusive}: none is the doing of a run. */
public final class RedisLink implements AutoCloseable {
    private static final int CONNECT_MILLIS = 5_000;

    final RedisUrl address;
    final int protocol;

    /** The reply to HELLO. */
    final Resp greeting;

    private final Socket socket = new Socket();
    private final InputStream in;
    private final List<Resp> unsent = new ArrayList<>();
    private volatile boolean awaitingReply;

    RedisLink(RedisUrl address, int protocol) {
        this(address, protocol, address.hello(protocol));
    }

    private RedisLink(RedisUrl address, int protocol, RedisRequest first) {
        this.address = address;
        this.protocol = protocol;
        try {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(CONNECT_MILLIS);
            socket.connect(new InetSocketAddress(address.host(), address.port()), CONNECT_MILLIS);
            in = new BufferedInputStream(socket.getInputStream());
            greeting = send(first);
            // Before the engine loses its patience, and blames the actor for waiting.
            socket.setSoTimeout(
                    (int) Math.min(Long.getLong("txprops.patienceMillis", 10_000) / 10 * 9, Integer.MAX_VALUE));
        } catch (IOException failure) {
            throw broken(failure.getMessage());
        }
        if (greeting.isError()) {
            // Only the start of the message: an old server would quote the password back.
            throw broken("it answers " + first.name() + " with "
                    + greeting.raw().split("[,.`']", 2)[0].strip());
        }
    }

    /** A connection to the URL's own database. It says no HELLO, so a Redis before version 6 will do. */
    public static RedisLink plain(RedisUrl address) {
        RedisLink link = new RedisLink(address, 2, address.login());
        if (address.database() != 0
                && link.send(RedisRequest.of("SELECT", "" + address.database())).isError()) {
            throw link.broken("it has no database " + address.database());
        }
        return link;
    }

    /** Sends a command along with the next one, and ignores its reply. */
    public void later(RedisRequest request) {
        unsent.add(request.toResp());
    }

    public Resp send(RedisRequest request) {
        return send(List.of(request)).get(0);
    }

    /** As {@link #send}, for a command of our own that must work. */
    public Resp require(RedisRequest request) {
        Resp reply = send(request);
        if (reply.isError()) {
            throw new Inconclusive("Redis at %s refused our %s: %s".formatted(address, request.name(), reply));
        }
        return reply;
    }

    /** Sends the commands in one round trip. */
    public List<Resp> send(List<RedisRequest> requests) {
        int ignored = unsent.size();
        requests.forEach(this::later);
        List<Resp> replies = new ArrayList<>(unsent.size());
        awaitingReply = true;
        try {
            socket.getOutputStream().write(Resp.encode(unsent));
            while (replies.size() < unsent.size()) {
                replies.add(Resp.read(in));
            }
        } catch (SocketTimeoutException silence) {
            throw broken("it does not answer. Does a script loop for ever?");
        } catch (IOException failure) {
            throw broken(failure.getMessage());
        } finally {
            unsent.clear();
        }
        awaitingReply = false;
        return replies.subList(ignored, replies.size());
    }

    /** False after a failure, and while a thread is stuck in a script that does not end. */
    boolean isUsable() {
        return !awaitingReply && !socket.isClosed();
    }

    private Inconclusive broken(@Nullable String reason) {
        close();
        return new Inconclusive("cannot reach Redis at " + address + ": " + reason);
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException alreadyGone) {
            // There is nothing left to release.
        }
    }
}

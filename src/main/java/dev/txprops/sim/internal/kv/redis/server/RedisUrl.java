package dev.txprops.sim.internal.kv.redis.server;

import dev.txprops.sim.Inconclusive;
import java.net.URI;
import java.net.URISyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens. It prints without its password.
 *
 * @param credentials PASSWORD, :PASSWORD or USER:PASSWORD
 */
record RedisUrl(String host, int port, @Nullable String credentials) {
    /** The URL is never echoed, as it may hold a password. */
    static RedisUrl parse(String url) {
        String form = "the URL of a Redis must have the form redis://HOST:PORT or redis://USER:PASSWORD@HOST:PORT";
        URI uri;
        try {
            uri = new URI(url.strip());
        } catch (URISyntaxException malformed) {
            throw new Inconclusive(form);
        }
        if (!"redis".equalsIgnoreCase(uri.getScheme())
                || uri.getHost() == null
                || uri.getPort() < 1
                || uri.getPort() > 0xFFFF
                || uri.getQuery() != null) {
            throw new Inconclusive(form);
        }
        if (!uri.getPath().matches("/?0?")) {
            throw new Inconclusive(form + ", with no database number: each worker takes a database of its own");
        }
        return new RedisUrl(uri.getHost(), uri.getPort(), uri.getUserInfo());
    }

    /** The command that logs in and chooses the protocol's version. */
    RedisRequest hello(int protocol) {
        if (credentials == null) {
            return RedisRequest.of("HELLO", "" + protocol);
        }
        int colon = credentials.indexOf(':');
        String user = colon > 0 ? credentials.substring(0, colon) : "default";
        return RedisRequest.ofText("HELLO", "" + protocol, "AUTH", user, credentials.substring(colon + 1));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a server listens. It prints without its password.
 *
 * @param credentials PASSWORD, :PASSWORD or USER:PASSWORD
 */
public record RedisUrl(String host, int port, @Nullable String credentials, int database) {
    /** Throws {@link IllegalArgumentException} without the URL, which may hold a password. */
    public static RedisUrl parse(String url) {
        String form = "the URL of a Redis must have the form redis://HOST:PORT or redis://USER:PASSWORD@HOST:PORT";
        URI uri;
        try {
            uri = new URI(url.strip());
        } catch (URISyntaxException malformed) {
            throw new IllegalArgumentException(form);
        }
        if (!"redis".equalsIgnoreCase(uri.getScheme())
                || uri.getHost() == null
                || uri.getPort() < 1
                || uri.getPort() > 0xFFFF
                || uri.getQuery() != null
                || !uri.getPath().matches("/?\\d{0,9}")) {
            throw new IllegalArgumentException(form);
        }
        int database = Integer.parseInt("0" + uri.getPath().replace("/", ""));
        return new RedisUrl(uri.getHost(), uri.getPort(), uri.getUserInfo(), database);
    }

    /** The command that logs in and chooses the protocol's version. */
    RedisRequest hello(int protocol) {
        return credentials == null
                ? RedisRequest.of("HELLO", "" + protocol)
                : RedisRequest.ofText("HELLO", "" + protocol, "AUTH", user().orElse("default"), password());
    }

    /** The command that only logs in. With no password, it finds out whether the server wants one. */
    RedisRequest login() {
        return credentials == null
                ? RedisRequest.of("PING")
                : user().map(user -> RedisRequest.ofText("AUTH", user, password()))
                        .orElse(RedisRequest.ofText("AUTH", password()));
    }

    private Optional<String> user() {
        return Optional.ofNullable(credentials)
                .filter(both -> both.indexOf(':') > 0)
                .map(both -> both.split(":", 2)[0]);
    }

    private String password() {
        return credentials == null ? "" : credentials.substring(credentials.indexOf(':') + 1);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}

package dev.txprops.sim.internal.kv.redis.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Puts a script behind prefix.lua. */
public final class Scripts {
    /** How much later than its virtual time a deadline is stored, in milliseconds: over three centuries. */
    static final long FAR = 10_000_000_000_000L;

    private static final String PREFIX = "return (function(KNOWN, FAR, sha, body) %s end)(' %s ', %s, "
            .formatted(
                    resource("prefix.lua")
                            .lines()
                            .map(String::strip)
                            .filter(line -> !line.isEmpty() && !line.startsWith("--"))
                            .collect(Collectors.joining(" ")),
                    String.join(" ", CommandTable.known()),
                    FAR);

    private Scripts() {}

    /** The result takes the time and a seed as two more arguments, and replies with the calls made and the result. */
    static String prefixed(String script) {
        // The line of flags must stay first.
        int start = script.startsWith("#!") ? script.indexOf('\n') + 1 : 0;
        return script.substring(0, start) + PREFIX + "'" + sha(script) + "', function(redis, server, os, ...) "
                + script.substring(start) + "\nend)";
    }

    /** The name by which EVALSHA knows a script. */
    public static String sha(String script) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-1").digest(script.getBytes(ISO_8859_1)));
        } catch (NoSuchAlgorithmException notAJdk) {
            throw new IllegalStateException(notAJdk);
        }
    }

    /** Its first line of code or comment, and dots if more follows. */
    public static String firstLine(String script) {
        List<String> lines = script.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#!"))
                .limit(2)
                .toList();
        return lines.isEmpty() ? "" : lines.get(0) + (lines.size() > 1 ? " ..." : "");
    }

    static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(Scripts.class.getResourceAsStream(name))) {
            return new String(in.readAllBytes(), ISO_8859_1);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}

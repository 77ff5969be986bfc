package dev.txprops.sim.internal.kv.redis.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

/** Redis's strings are bytes. We keep each in a String with a character for a byte, which compares and sorts as they do. */
public final class Bytes {
    private Bytes() {}

    public static String encode(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    public static String decode(String bytes) {
        return new String(bytes.getBytes(ISO_8859_1), UTF_8);
    }

    /** As one would type it: in quotes if it is empty, has a space or is not text. Different bytes never read alike. */
    public static String word(String bytes) {
        String text = decode(bytes);
        boolean binary = !encode(text).equals(bytes);
        if (!binary
                && !text.isEmpty()
                && !text.equals("nil")
                && text.charAt(0) != '"'
                && text.chars().noneMatch(c -> c == ' ' || Character.isISOControl(c))) {
            return text;
        }
        StringBuilder quoted = new StringBuilder("\"");
        (binary ? bytes : text).chars().forEach(c -> {
            if (Character.isISOControl(c) || (binary && c > '~')) {
                quoted.append(c == '\n' ? "\\n" : "\\x%02x".formatted(c));
            } else {
                quoted.append(c == '"' || c == '\\' ? "\\" : "").append((char) c);
            }
        });
        return quoted.append('"').toString();
    }
}

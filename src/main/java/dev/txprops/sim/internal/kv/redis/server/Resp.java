package dev.txprops.sim.internal.kv.redis.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A value in Redis's protocol, version 2 or 3.
 *
 * @param type the character that starts it
 * @param bytes its content, a character for each byte; null for nil and for an aggregate
 * @param items an aggregate's elements, with a map's keys and values in turn; null for anything else
 */
public record Resp(
        char type, @Nullable String bytes, @Nullable List<Resp> items) {
    public static final Resp OK = status("OK");

    public static Resp status(String text) {
        return new Resp('+', text, null);
    }

    public static Resp error(String message) {
        return new Resp('-', message, null);
    }

    public static Resp bulk(@Nullable String bytes) {
        return new Resp('$', bytes, null);
    }

    public static Resp integer(long value) {
        return new Resp(':', Long.toString(value), null);
    }

    public static Resp array(List<Resp> items) {
        return new Resp('*', null, items);
    }

    /**
     * Reads one value.
     *
     * @throws EOFException if the stream ends first
     */
    public static Resp read(InputStream in) throws IOException {
        char type = next(in);
        if ("+-:,(#_$=!*~%".indexOf(type) < 0) {
            throw new ProtocolException("this is not the Redis protocol");
        }
        StringBuilder line = new StringBuilder();
        for (char c = next(in); c != '\r'; c = next(in)) {
            line.append(c);
        }
        next(in);
        return switch (type) {
            case '_' -> new Resp(type, null, null);
            case '$', '=', '!' -> new Resp(type, readBytes(in, Integer.parseInt(line.toString())), null);
            case '*', '~' -> new Resp(type, null, readItems(in, Integer.parseInt(line.toString())));
            case '%' -> new Resp(type, null, readItems(in, 2 * Integer.parseInt(line.toString())));
            default -> new Resp(type, line.toString(), null);
        };
    }

    private static char next(InputStream in) throws IOException {
        int next = in.read();
        if (next < 0) {
            throw new EOFException("the connection was closed");
        }
        return (char) next;
    }

    private static @Nullable String readBytes(InputStream in, int length) throws IOException {
        if (length < 0) {
            return null;
        }
        byte[] content = in.readNBytes(length);
        next(in);
        next(in);
        return new String(content, ISO_8859_1);
    }

    private static @Nullable List<Resp> readItems(InputStream in, int count) throws IOException {
        if (count < 0) {
            return null;
        }
        List<Resp> items = new ArrayList<>();
        while (items.size() < count) {
            items.add(read(in));
        }
        return items;
    }

    public static byte[] encode(List<Resp> values) {
        StringBuilder out = new StringBuilder();
        values.forEach(value -> value.appendTo(out));
        return out.toString().getBytes(ISO_8859_1);
    }

    private void appendTo(StringBuilder out) {
        out.append(type);
        if (items != null) {
            out.append(type == '%' ? items.size() / 2 : items.size()).append("\r\n");
            items.forEach(item -> item.appendTo(out));
        } else if (bytes == null) {
            out.append(type == '_' ? "\r\n" : "-1\r\n");
        } else {
            if ("$=!".indexOf(type) >= 0) {
                out.append(bytes.length()).append("\r\n");
            }
            out.append(bytes).append("\r\n");
        }
    }

    public boolean isNil() {
        return bytes == null && items == null;
    }

    public boolean isError() {
        return type == '-' || type == '!';
    }

    /** Nil, 0, no elements or an error: how most commands say that they did nothing. */
    boolean isNothing() {
        return isError() || (type == ':' && number() == 0) || (bytes == null && list().isEmpty());
    }

    /** The content as it was sent; empty if there is none. */
    public String raw() {
        return bytes == null ? "" : bytes;
    }

    public long number() {
        return Long.parseLong(raw());
    }

    /** The elements; none if this is no aggregate. */
    public List<Resp> list() {
        return items == null ? List.of() : items;
    }

    /** A String, a Long, a List of these or null. */
    public @Nullable Object toJava() {
        if (items != null) {
            return items.stream().map(Resp::toJava).toList();
        }
        return bytes == null ? null : type == ':' ? (Object) number() : Bytes.decode(bytes);
    }

    @Override
    public String toString() {
        if (items != null) {
            return items.stream().map(Resp::toString).collect(Collectors.joining(", ", "[", "]"));
        }
        return bytes == null ? "nil" : type == '$' ? Bytes.word(bytes) : Bytes.decode(bytes);
    }
}

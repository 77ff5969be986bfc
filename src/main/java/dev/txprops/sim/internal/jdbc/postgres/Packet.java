package dev.txprops.sim.internal.jdbc.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;

/** One message of PostgreSQL's wire protocol: a letter, a length and a body. */
final class Packet {
    /** From the client. The server answers a query, a sync and a function call with one {@link #READY} each. */
    static final char QUERY = 'Q', PARSE = 'P', SYNC = 'S', FUNCTION_CALL = 'F';

    /** From the server. */
    static final char READY = 'Z', COMPLETE = 'C', ROW = 'D', ERROR = 'E', NOTICE = 'N', SETTING = 'S', COPY_IN = 'G';

    /** Fields of an error or a notice. */
    static final char SEVERITY = 'V', SQL_STATE = 'C', MESSAGE = 'M', DETAIL = 'D';

    final char type;
    private final byte[] body;

    Packet(char type, byte[] body) {
        this.type = type;
        this.body = body;
    }

    static Packet query(String sql) {
        return new Packet(QUERY, (sql + '\0').getBytes(UTF_8));
    }

    static Packet error(Map<Character, String> fields) {
        StringBuilder text = new StringBuilder();
        fields.forEach((letter, value) -> text.append(letter).append(value).append('\0'));
        return new Packet(ERROR, (text + "\0").getBytes(UTF_8));
    }

    /** The SQL of a query, or of a parse message, in which it follows the statement's name. */
    String sql() {
        return text(type == PARSE ? end(0) + 1 : 0);
    }

    Packet withSql(String sql) {
        int from = type == PARSE ? end(0) + 1 : 0;
        int to = end(from);
        ByteArrayOutputStream changed = new ByteArrayOutputStream(body.length);
        changed.write(body, 0, from);
        changed.writeBytes(sql.getBytes(UTF_8));
        changed.write(body, to, body.length - to);
        return new Packet(type, changed.toByteArray());
    }

    /** The tag of a completed command, such as UPDATE 1, or the letter for the state of the transaction. */
    String text() {
        return text(0);
    }

    /** The first value of a row, which must not be null. */
    String firstColumn() {
        return new String(
                body, Short.BYTES + Integer.BYTES, ByteBuffer.wrap(body).getInt(Short.BYTES), UTF_8);
    }

    Map<Character, String> fields() {
        Map<Character, String> fields = new LinkedHashMap<>();
        for (int at = 0; body[at] != 0; at = end(at) + 1) {
            fields.put((char) body[at], text(at + 1));
        }
        return fields;
    }

    String field(char letter) {
        return fields().getOrDefault(letter, "");
    }

    void writeTo(ByteArrayOutputStream out) {
        out.write(type);
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES)
                .putInt(body.length + Integer.BYTES)
                .array());
        out.writeBytes(body);
    }

    private String text(int from) {
        return new String(body, from, end(from) - from, UTF_8);
    }

    private int end(int from) {
        int at = from;
        while (at < body.length && body[at] != 0) {
            at++;
        }
        return at;
    }
}

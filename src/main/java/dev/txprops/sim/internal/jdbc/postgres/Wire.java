package dev.txprops.sim.internal.jdbc.postgres;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The socket beneath the driver. It holds a reply back until it is whole, so that an actor can be suspended while the
 * server waits, and it can exchange messages of its own that the driver never sees.
 */
final class Wire extends Socket {
    /** After this much silence, someone asks the server what it is doing. It affects only speed. */
    static final int SILENCE_MILLIS = 5;

    /** Sees the driver's traffic. The defaults leave it alone. */
    interface Tap {
        Tap NONE = new Tap() {};

        default String sending(String sql) throws IOException {
            return sql;
        }

        default void usingLargeObject() {}

        default Packet received(Packet packet) {
            return packet;
        }

        /** Returns once {@link #listen} has heard the whole reply. */
        default void awaitReply(Wire wire) throws IOException {
            wire.drain();
        }
    }

    /** What {@link #listen} heard: the end of the reply, a line of the server's log, or neither, which is silence. */
    record Heard(boolean finished, String log) {
        static final Heard FINISHED = new Heard(true, "");
        static final Heard SILENCE = new Heard(false, "");
    }

    Tap tap = Tap.NONE;

    /** I when idle, T in a transaction, E in one that has failed. */
    char status = 'I';

    /** Our own queries, which leave with the driver's next message and so cost no round trip. */
    final List<String> prelude = new ArrayList<>();

    private final ByteArrayOutputStream outbox = new ByteArrayOutputStream();
    private final ByteArrayOutputStream reply = new ByteArrayOutputStream();
    private final List<String> ownRows = new ArrayList<>();
    private InputStream inbox = InputStream.nullInputStream();
    private @Nullable InputStream server;
    private int ownRepliesDue;
    private int repliesDue;

    /** Begins to follow the protocol. Until then, while the driver logs in, bytes just pass. */
    void follow() throws IOException {
        super.setSoTimeout(SILENCE_MILLIS);
        server = new BufferedInputStream(super.getInputStream());
    }

    @Override
    public synchronized void setSoTimeout(int millis) throws SocketException {
        if (server == null) {
            super.setSoTimeout(millis);
        }
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                outbox.write(value);
            }

            @Override
            public void write(byte[] bytes, int from, int length) {
                outbox.write(bytes, from, length);
            }

            @Override
            public void flush() throws IOException {
                byte[] bytes = outbox.toByteArray();
                outbox.reset();
                send(bytes);
            }
        };
    }

    @Override
    public InputStream getInputStream() throws IOException {
        InputStream plain = super.getInputStream();
        return new InputStream() {
            @Override
            public int read() throws IOException {
                return source().read();
            }

            @Override
            public int read(byte[] bytes, int from, int length) throws IOException {
                return source().read(bytes, from, length);
            }

            private InputStream source() throws IOException {
                if (server != null && inbox.available() == 0) {
                    tap.awaitReply(Wire.this);
                    inbox = new ByteArrayInputStream(reply.toByteArray());
                    reply.reset();
                }
                return server == null ? plain : inbox;
            }
        };
    }

    private void send(byte[] bytes) throws IOException {
        if (server == null) {
            super.getOutputStream().write(bytes);
            return;
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream(bytes.length);
        prelude.forEach(sql -> Packet.query(sql).writeTo(out));
        ownRepliesDue += prelude.size();
        prelude.clear();
        for (ByteBuffer rest = ByteBuffer.wrap(bytes); rest.hasRemaining(); ) {
            char type = (char) rest.get();
            byte[] body = new byte[rest.getInt() - Integer.BYTES];
            rest.get(body);
            Packet packet = new Packet(type, body);
            if (type == Packet.FUNCTION_CALL) {
                tap.usingLargeObject();
            }
            (type == Packet.QUERY || type == Packet.PARSE ? packet.withSql(tap.sending(packet.sql())) : packet)
                    .writeTo(out);
            repliesDue += type == Packet.QUERY || type == Packet.SYNC || type == Packet.FUNCTION_CALL ? 1 : 0;
        }
        out.writeTo(super.getOutputStream());
    }

    /** Runs SQL behind the driver's back, while no reply is due, and returns the first value of each row. */
    List<String> call(String sql) throws IOException {
        prelude.add(sql);
        ownRows.clear();
        send(new byte[0]);
        while (ownRepliesDue > 0) {
            Packet packet = next();
            if (packet != null) {
                keep(packet);
            }
        }
        return List.copyOf(ownRows);
    }

    boolean hasNews() throws IOException {
        return Objects.requireNonNull(server).available() > 0;
    }

    /** Collects the rest of the reply, however long the server takes. */
    void drain() throws IOException {
        while (!listen().finished()) {
            // What the server waits for is not one of the run's actors.
        }
    }

    /** Collects the reply until it is whole, or the server logs a line or falls silent. */
    Heard listen() throws IOException {
        for (Packet packet = next(); packet != null; packet = next()) {
            if (packet.type == Packet.NOTICE && packet.field(Packet.SEVERITY).equals("LOG")) {
                return new Heard(false, packet.field(Packet.MESSAGE));
            } else if (ownRepliesDue > 0) {
                keep(packet);
                continue;
            } else if (packet.type == Packet.READY) {
                status = packet.text().charAt(0);
                repliesDue--;
            }
            tap.received(packet).writeTo(reply);
            if (repliesDue == 0 || packet.type == Packet.COPY_IN) {
                return Heard.FINISHED;
            }
        }
        return Heard.SILENCE;
    }

    private void keep(Packet packet) throws IOException {
        switch (packet.type) {
            case Packet.READY -> {
                status = packet.text().charAt(0);
                ownRepliesDue--;
            }
            case Packet.ROW -> ownRows.add(packet.firstColumn());
            case Packet.SETTING -> packet.writeTo(reply);
            case Packet.ERROR -> throw new IOException(packet.field(Packet.MESSAGE));
            default -> {}
        }
    }

    /** The next message, or null after a silence. */
    private @Nullable Packet next() throws IOException {
        InputStream in = Objects.requireNonNull(server);
        int type;
        try {
            type = in.read();
        } catch (SocketTimeoutException silence) {
            return null;
        }
        int length = ByteBuffer.wrap(take(in, Integer.BYTES)).getInt();
        return new Packet((char) type, take(in, length - Integer.BYTES));
    }

    private static byte[] take(InputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int have = 0; have < length; ) {
            try {
                int more = in.read(bytes, have, length - have);
                if (more < 0) {
                    throw new EOFException("the server closed the connection");
                }
                have += more;
            } catch (SocketTimeoutException slow) {
                // The rest of a message that has begun is on its way.
            }
        }
        return bytes;
    }
}

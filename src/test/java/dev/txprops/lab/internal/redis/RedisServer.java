package dev.txprops.lab.internal.redis;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.Jedis;

/** A {@code redis-server} from the PATH, on a free loopback port, that saves nothing. */
public final class RedisServer implements AutoCloseable {
    private final int port;
    private final Process process;

    public RedisServer(String... options) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        List<String> command =
                new ArrayList<>(List.of("redis-server", "--bind", "127.0.0.1", "--port", "" + port, "--save", ""));
        command.addAll(List.of(options));
        process = new ProcessBuilder(command).redirectErrorStream(true).start();
        List<String> log = new ArrayList<>();
        if (process.inputReader().lines().peek(log::add).noneMatch(line -> line.contains("Ready to accept"))) {
            throw new IOException("redis-server did not start:\n" + String.join("\n", log));
        }
    }

    public String address() {
        return "redis://127.0.0.1:" + port;
    }

    /** A client that goes round the adapter. */
    public Jedis client() {
        return new Jedis("127.0.0.1", port);
    }

    public void stop() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        stop();
    }
}

package dev.txprops.sim;

import java.net.Socket;
import org.jspecify.annotations.Nullable;

/**
 * A real Redis, empty at the start of each run. Each command, each MULTI..EXEC block and each script is a step. Expiry,
 * TIME and blocking commands follow virtual time. A command that cannot be made to repeat, such as SPOP, makes the
 * check {@link Inconclusive}, and so does a check in which no actor sends any. The server itself never crashes.
 *
 * <p>Only txprops implements this interface.
 */
public interface Redis extends Keys {
    /**
     * Opens a connection for a client that writes and reads on its caller's thread: {@code new Jedis(redis::socket)}.
     * A lost connection is an {@code IOException}. The package {@code dev.txprops.redis} has pools and Lettuce.
     */
    Socket socket();

    /**
     * For invariants: runs a command that only reads, as in {@code read("ZCARD", "calls")}.
     *
     * @return a {@code String}, a {@code Long}, a {@code List} of these, or null for nil
     * @throws Inconclusive if the command could write, or the server replies with an error
     */
    @Nullable
    Object read(String... command);
}

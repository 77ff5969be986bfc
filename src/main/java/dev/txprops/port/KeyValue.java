package dev.txprops.port;

import java.util.List;
import java.util.Optional;

/**
 * One connection to a {@link KeyValueStore}. Every method but {@link #close} throws {@link OutcomeUnknown} when the
 * connection is lost, and a lost connection stays lost.
 */
public interface KeyValue extends AutoCloseable {
    /** Runs one command. An error at the server comes back as {@link Reply.Failure}. */
    Reply send(Command command);

    /** WATCH: the next {@link #exec} fails if anyone, this connection included, changes {@code key} first. */
    void watch(String key);

    /** UNWATCH: forgets every watched key. */
    void unwatch();

    /**
     * MULTI, the commands, EXEC, with nothing in between. It clears the watches. A command that fails fills its own
     * slot, and nothing rolls back.
     *
     * @return one reply a command, or empty if a watched key changed and nothing ran
     */
    Optional<List<Reply>> exec(Command... commands);

    /** Closes the connection, which drops its watches. Closing twice does nothing. */
    @Override
    void close();

    /** GET: the value, or empty if the key is missing. */
    default Optional<String> get(String key) {
        return send(new Command.Get(key)) instanceof Reply.Text text ? Optional.of(text.value()) : Optional.empty();
    }

    /** GET of a counter. A missing key counts as 0. */
    default long count(String key) {
        return get(key).map(Long::parseLong).orElse(0L);
    }
}

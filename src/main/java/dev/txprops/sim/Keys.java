package dev.txprops.sim;

import dev.txprops.port.KeyValueStore;
import java.util.Optional;

/**
 * A key-value server in a world. On its connections each command, and each whole MULTI..EXEC block, is a step.
 *
 * <p>Only txprops implements this interface.
 */
public interface Keys extends KeyValueStore {
    /** For invariants: the value of a key, or empty if it is missing. */
    Optional<String> get(String key);

    /** For invariants: the value of a counter. A missing key counts as 0. */
    default long count(String key) {
        return get(key).map(Long::parseLong).orElse(0L);
    }
}

package dev.txprops.port;

/** A server with Redis's rules. */
@FunctionalInterface
public interface KeyValueStore {
    /** Opens a connection that watches nothing. */
    KeyValue connect();
}

package dev.txprops.protocol.saga;

/** A service's inbox in a choreography. A message that it accepts is handled at least once, in any order. */
@FunctionalInterface
public interface Neighbour {
    /** What lies before the first service and after the last. */
    Neighbour NOBODY = (saga, direction) -> {};

    /** Asks the service to do its step, or to undo it, and to pass the saga on. */
    void receive(String saga, Direction direction);
}

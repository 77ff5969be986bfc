package dev.txprops.catalogue.redis;

import dev.txprops.protocol.watch.Outcome;

/** A client that keeps counters between zero and a limit. */
interface Counters {
    /** Adds {@code amount} to the counter at {@code key}, if it fits. No two jobs have the same id. */
    Outcome add(String jobId, String key, int amount);
}

package dev.txprops.port;

import java.time.Duration;

/**
 * A key-value command, with the meaning of the Redis command that its {@code toString} spells.
 *
 * <p>Only the records here implement this interface. A later release may add to them.
 */
public interface Command {
    /** Returns the one key that the command touches. */
    String key();

    /** Replies with the value, or nil. */
    record Get(String key) implements Command {
        @Override
        public String toString() {
            return "GET " + key;
        }
    }

    /** Stores the value, clears any time to live, and replies OK. */
    record Put(String key, String value) implements Command {
        @Override
        public String toString() {
            return "SET " + key + " " + value;
        }
    }

    /** Stores the value for {@code lease} and replies OK if the key is missing; otherwise replies nil. */
    record PutIfAbsent(String key, String value, Duration lease) implements Command {
        @Override
        public String toString() {
            return "SET " + key + " " + value + " NX PX " + lease.toMillis();
        }
    }

    /** Adds to a signed 64-bit counter, keeps any time to live, and replies with the sum. */
    record Add(String key, long amount) implements Command {
        @Override
        public String toString() {
            return amount == 1 ? "INCR " + key : amount == -1 ? "DECR " + key : "INCRBY " + key + " " + amount;
        }
    }

    /** Removes the key, and replies 1 if it was there and 0 if not. */
    record Delete(String key) implements Command {
        @Override
        public String toString() {
            return "DEL " + key;
        }
    }

    /** Sets the time to live, and replies 1 if the key was there and 0 if not. Zero or less removes the key. */
    record Expire(String key, Duration lease) implements Command {
        @Override
        public String toString() {
            return "PEXPIRE " + key + " " + lease.toMillis();
        }
    }
}

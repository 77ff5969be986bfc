package dev.txprops.port;

/**
 * What a key-value store answers to a {@link Command}.
 *
 * <p>Only the records here implement this interface. A later release may add to them.
 */
public interface Reply {
    /** A write succeeded. */
    Reply OK = new Text("OK");

    /** There is no value, or a conditional write did not happen. */
    Reply NIL = new Nil();

    /** The type of {@link #NIL}. */
    record Nil() implements Reply {
        @Override
        public String toString() {
            return "nil";
        }
    }

    /** A stored value, or OK. */
    record Text(String value) implements Reply {
        @Override
        public String toString() {
            return value;
        }
    }

    /** A counter's new value, or a number of keys. */
    record Count(long value) implements Reply {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    /** The command was refused and changed nothing. The message is Redis's. */
    record Failure(String message) implements Reply {
        @Override
        public String toString() {
            return message;
        }
    }
}

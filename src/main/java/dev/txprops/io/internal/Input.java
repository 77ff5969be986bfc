package dev.txprops.io.internal;

/** Refuses bad input. The command line prints the message of an {@link IllegalArgumentException} and exits with 2. */
public final class Input {
    private Input() {}

    public static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}

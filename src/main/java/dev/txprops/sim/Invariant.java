package dev.txprops.sim;

import java.util.Locale;

/** An assertion for {@link World#always} and {@link World#eventually}, for code that has no assertion library. */
public final class Invariant {
    private Invariant() {}

    /**
     * Unless {@code claim} is true, throws an {@link AssertionError} with each {@code %s} of the message filled in. The
     * message is built only then, so a claim that holds costs next to nothing.
     */
    @SuppressWarnings("AnnotateFormatMethod")
    public static void require(boolean claim, String otherwise, Object... values) {
        if (!claim) {
            throw new AssertionError(String.format(Locale.ROOT, otherwise, values));
        }
    }
}

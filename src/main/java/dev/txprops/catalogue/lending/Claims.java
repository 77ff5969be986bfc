package dev.txprops.catalogue.lending;

import java.util.Locale;

/** The one assertion that the invariants need, so that the catalogue brings no assertion library to its users. */
public final class Claims {
    private Claims() {}

    /** Unless {@code claim} is true, throws an {@link AssertionError} with each {@code %s} of the message filled in. */
    @SuppressWarnings("AnnotateFormatMethod")
    public static void require(boolean claim, String otherwise, Object... values) {
        if (!claim) {
            throw new AssertionError(String.format(Locale.ROOT, otherwise, values));
        }
    }
}

package dev.txprops.lab.internal;

/** The range check that every numeric option of a lab goes through. */
public final class Bounds {
    private Bounds() {}

    /** Throws {@link IllegalArgumentException}, naming the option, unless {@code least <= value <= most}. */
    public static void require(String option, long value, long least, long most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException("--%s must be at %s, not %s"
                    .formatted(option, value < least ? "least " + least : "most " + most, value));
        }
    }
}

package dev.txprops.check.internal;

import java.util.Locale;

/** What a check concludes. */
public enum Verdict {
    HOLDS,
    FALSIFIED,
    INCONCLUSIVE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

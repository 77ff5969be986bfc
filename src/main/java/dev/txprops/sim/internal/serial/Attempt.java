package dev.txprops.sim.internal.serial;

/**
 * One making of a request, and how it ended.
 *
 * @param request the request's position in the wiring
 * @param text what it returned, or the type of what it threw
 */
record Attempt(int request, String name, Kind kind, String text) {
    enum Kind {
        RETURNED,
        THREW,
        /** A fault's exception escaped from it, or its node crashed. */
        UNKNOWN
    }

    @Override
    public String toString() {
        return switch (kind) {
            case RETURNED -> text.isEmpty() ? "succeeds" : "returns " + text;
            case THREW -> "fails with " + text;
            case UNKNOWN -> "has no answer";
        };
    }
}

package dev.txprops.sim;

/** There is no verdict: the scenario has a mistake, or a check did not reach what it had to. The message says which. */
public final class Inconclusive extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param reason what went wrong, and how to mend it
     */
    public Inconclusive(String reason) {
        super(reason);
    }
}

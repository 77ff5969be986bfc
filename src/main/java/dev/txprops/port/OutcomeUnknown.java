package dev.txprops.port;

/** No answer came. The operation may have happened, may not have, or may still happen later. */
public class OutcomeUnknown extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /**
     * Creates the exception.
     *
     * @param reason why there is no answer
     */
    public OutcomeUnknown(String reason) {
        super(reason);
    }

    /**
     * Creates the exception.
     *
     * @param reason why there is no answer
     * @param cause the failure underneath
     */
    public OutcomeUnknown(String reason, Throwable cause) {
        super(reason, cause);
    }
}

package dev.txprops.jqwik.internal;

/**
 * A property's failure. A build prints the stack trace where the test fails, and the message again in its summary; so
 * the first has the whole story, and the second only its opening line.
 */
@SuppressWarnings({"serial", "OverrideThrowableToString"})
final class ToldOnce extends AssertionError {
    private final String story;

    ToldOnce(AssertionError whole) {
        super(String.valueOf(whole.getMessage()).strip().lines().findFirst().orElse(""));
        this.story = whole.toString();
        setStackTrace(whole.getStackTrace());
    }

    @Override
    public String toString() {
        return story;
    }
}

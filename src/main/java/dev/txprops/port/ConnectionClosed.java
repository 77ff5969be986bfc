package dev.txprops.port;

/** A key-value connection was found closed, so the command never left. The watches of that connection are gone. */
public final class ConnectionClosed extends OutcomeUnknown {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ConnectionClosed() {
        super("the connection is closed");
    }
}

package dev.txprops.sim;

import dev.txprops.port.OutcomeUnknown;
import java.util.Locale;

/** What the simulator may do to a scenario. Each occurrence is one step. */
public enum Fault {
    /** A node loses its memory, its running code and its open transactions, keeps committed data, and restarts. */
    CRASH,
    /** A call or message never arrives. The sender gets {@link OutcomeUnknown}. */
    LOST_REQUEST,
    /** A call is served, or a message accepted, but the sender gets {@link OutcomeUnknown}. */
    LOST_REPLY,
    /** A second copy of a call or message arrives, at any later step. */
    DUPLICATE,
    /** The caller gets {@link OutcomeUnknown}, and its call arrives all the same, at any later step. */
    LATE_DELIVERY,
    /** A key-value connection closes, either before a command leaves or before the reply to a write arrives. */
    LOST_CONNECTION,
    /** Everything stands still until a timeout or a lease runs out, although some actor could have moved. */
    PAUSE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}

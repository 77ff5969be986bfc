package dev.txprops.lab.internal.lockwindow;

import dev.txprops.protocol.twophase.Participant;

/** A participant's process: the protocol's three calls, and what the lab needs to load it and to look inside. */
interface RemoteParticipant extends Participant {
    int CATALOG = 0;
    int MEMBERSHIP = 1;

    /**
     * A service as an outsider finds it.
     *
     * @param lent whether a reader on a connection of its own sees the loan
     */
    record Status(int inDoubt, int heldConnections, boolean lent) {}

    static String name(int service) {
        return switch (service) {
            case CATALOG -> "catalog";
            case MEMBERSHIP -> "membership";
            default -> "service-" + (service + 1);
        };
    }

    /** Serves the database of trial {@code number}, which is created unless this is a restart. */
    void open(int number, Trial trial);

    /** A write that has nothing to do with the loan. Returns false if it met a busy database or an empty pool. */
    boolean rivalWrite();

    Status status(String loan);
}

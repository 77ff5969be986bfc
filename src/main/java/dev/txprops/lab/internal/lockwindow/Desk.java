package dev.txprops.lab.internal.lockwindow;

import java.net.URI;
import java.util.List;

/** The coordinator's process. A call returns the messages that the coordinator has sent for this trial in this life. */
interface Desk {
    /**
     * One call to a service, with its reply.
     *
     * @param round 1 for a prepare, 2 for a commit or an abort
     * @param answer yes, no, commit, abort or silence
     * @param atMillis when the reply came, by the wall clock, which outlives the process
     */
    record Message(int round, int service, String answer, long atMillis) {}

    /** Takes up the log of trial {@code number}, which is created unless this is a restart. */
    void open(int number, Trial trial);

    /** Says where the services listen now. */
    void locate(List<URI> services);

    /** Runs a loan to its end. */
    List<Message> lend(String loan);

    /** Runs round one of a loan, and holds it there, with the votes in and nothing decided. */
    List<Message> collectVotes(String loan);

    /** Lets the held loan run to its end. */
    List<Message> proceed();

    /** Finishes what the log shows to be unfinished. */
    List<Message> recover();
}

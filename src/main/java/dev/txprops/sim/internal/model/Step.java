package dev.txprops.sim.internal.model;

import java.util.List;

/**
 * A step as a reader sees it.
 *
 * @param lane the actor or node that took it; empty for time passing
 * @param target the store or lane at the other end; empty if there is none
 * @param result what came back; empty if nothing did
 * @param notes what else followed before the next step
 * @param method the method that took it, such as Borrower.tryAdd; empty unless the run was detailed
 * @param line its file and line
 * @param caller the nearest method of another class that led there; empty if there is none
 * @param inTransaction whether it is part of a database transaction of several steps
 * @param state the world afterwards; empty unless the run was detailed
 */
public record Step(
        Choice choice,
        Kind kind,
        String lane,
        String target,
        String text,
        String result,
        List<String> notes,
        String method,
        String line,
        String caller,
        State state,
        boolean inTransaction) {

    /** The sort of step. Whether a fault struck it is in the choice. */
    public enum Kind {
        SQL,
        KEY_VALUE,
        EFFECT,
        CALL,
        REPLY,
        /** A one-way message is put in flight. */
        SEND,
        /** A message, or a late or duplicated call, arrives in the lane; the target is its sender. */
        DELIVERY,
        /** A lock or a condition in the node's own memory. */
        LOCAL,
        TIME,
        /** A crash, or the beginning of an outage. */
        CRASH,
        /** The end of an outage. */
        RESTART,
        /** The end of a partition. */
        NETWORK,
        /** A node's clock jumps. */
        CLOCK
    }

    /** The whole step on one line. Two steps that read the same did the same. */
    public String summary() {
        return (lane.isEmpty() ? "" : lane + ": ") + text + (result.isEmpty() ? "" : " => " + result);
    }
}

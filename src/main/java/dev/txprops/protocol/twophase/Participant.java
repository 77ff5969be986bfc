package dev.txprops.protocol.twophase;

/** What the coordinator may ask of a service. Every call is safe to repeat, and to deliver late. */
public interface Participant {
    /** Votes. Yes is a promise to be able to commit, whatever happens, until the decision arrives. */
    boolean prepare(String id, String item);

    /** Applies what was prepared. */
    void commit(String id);

    /** Drops what was prepared, and votes no from now on. */
    void abort(String id);
}

package dev.txprops.sim.internal.jdbc;

import dev.txprops.sim.Inconclusive;

/** The run, as a {@link Backend} sees it. */
public interface RunContext {
    /** The database's name in stories. */
    String name();

    /** The database's clock, in milliseconds since 1970. Whatever asks for it comes to depend on time. */
    long now();

    /** The next of a series of random numbers that is the same in every run. */
    long random();

    /** Says that a commit took effect, so invariants must look again. Only changed rows wake background passes. */
    void committed(boolean changedRows);

    /** Adds a note to the verdict, on how far it carries. */
    void remark(String remark);

    /** Gives the check no verdict, even if the user's code swallows the exception returned. */
    Inconclusive refuse(String reason);
}

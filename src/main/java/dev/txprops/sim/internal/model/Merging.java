package dev.txprops.sim.internal.model;

import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** What a search gives a run so that it can tell when two runs have reached one state. Only for stateless nodes. */
public interface Merging {
    /** The fact that is the time since the run began, as opposed to the time until each timer. */
    String TIME = "time";

    /** Whether any run has read this fact, such as the calls that a node has served. Until then it tells no states apart. */
    boolean matters(String fact);

    /** Hears that this run has read a fact. If none had before, the search must begin again. */
    void read(String fact);

    /** For each history of a store that some run has met, the digest of the content that it leaves. */
    Map<Long, OptionalLong> contents();

    /** Hears, before the first choice, how to get the fingerprint of the state at any later one. */
    void fingerprintWith(LongSupplier fingerprint);

    /**
     * Hears that the last step was <em>private</em>: no invariant can see it, it must come before any time passes, and
     * no other step, now or later, can tell whether it has been taken.
     */
    void tookAPrivateStep();

    /** Whether an earlier run has checked the invariants in the state that this one has just reached. */
    boolean isChecked();
}

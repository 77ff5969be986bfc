package dev.txprops.sim;

import java.util.List;

/**
 * Outcomes that actors note for invariants, outside any node's memory.
 *
 * <p>Only txprops implements this interface.
 *
 * @param <T> the type of an entry, which should be immutable
 */
public interface History<T> {
    /** Notes an entry, as part of the current step. */
    void add(T entry);

    /** For invariants: every entry so far, in order. */
    List<T> entries();
}

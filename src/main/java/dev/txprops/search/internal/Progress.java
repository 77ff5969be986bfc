package dev.txprops.search.internal;

/** How a search reports to whoever waits for it, and learns that they have stopped waiting. */
public interface Progress {
    Progress SILENT = new Progress() {};

    /** Hears how many generated runs are done. */
    default void reached(long runs) {}

    /** Hears how many steps the smallest failure so far has, and how many runs shrinking has made. */
    default void shrinking(int steps, long runs) {}

    /** Whether to generate no more runs. A failure that was found is still shrunk. */
    default boolean timeIsUp() {
        return cancelled();
    }

    /** Whether to stop everything, shrinking too, and report what there is. */
    default boolean cancelled() {
        return false;
    }
}

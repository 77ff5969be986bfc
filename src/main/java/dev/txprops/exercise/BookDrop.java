package dev.txprops.exercise;

import dev.txprops.port.Clock;
import dev.txprops.port.Sql;

/** Exercise 13: a counter that takes books back, whether or not the catalog is up. */
public interface BookDrop extends Exercise {
    /** The catalog, on another node. */
    interface Stacks {
        /** Marks the book as on the shelf. It is safe to repeat. */
        void shelve(String book);
    }

    /** Where members return books. Several may do so at once. */
    interface Slot {
        /** Takes one book back, while its member waits. */
        void takeBack(String book);

        /** Runs in the background, and again after each change, fault or restart. */
        void relay();
    }

    /** Builds the slot, in each life of its node, on the tables {@code returned} and {@code outbox}. */
    Slot slot(Sql sql, Stacks catalog, Clock clock);
}

package dev.txprops.exercise;

import dev.txprops.port.Clock;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import java.util.List;

/** The last exercise: a protocol that lends one copy from every branch or from none, and the invariants that test it. */
public interface TryConfirmCancel extends Exercise.Invariants<TryConfirmCancel.Town> {
    /** What the desk may ask of a branch. Any call may be lost, repeated or late. */
    interface Branch {
        /** Moves one copy from free to held, and returns whether the order has one. */
        boolean tryHold(String order);

        /** Turns the order's held copy into a loan. */
        void confirm(String order);

        /** Frees the order's held copy, if it has one. */
        void cancel(String order);
    }

    /** Where orders are placed. Several may run at once. */
    interface Desk {
        /** Runs a new order to its end. Returns true if every branch lent a copy, and false if none did. */
        boolean place(String order);

        /** Finishes the orders that a crash interrupted. It runs after each restart. */
        void recover();
    }

    /**
     * One branch, as invariants see it.
     *
     * @param name its node's name
     * @param copies how many it had at the start
     * @param database its file
     */
    record Shelf(String name, int copies, Database database) {
        /** Returns the column {@code shelf.free}. */
        public int free() {
            return Integer.parseInt(database.column("SELECT free FROM shelf").get(0));
        }

        /** Returns the column {@code shelf.held}. */
        public int held() {
            return Integer.parseInt(database.column("SELECT held FROM shelf").get(0));
        }

        /** Returns the order of each row of {@code loans}. */
        public List<String> loans() {
            return database.column("SELECT id FROM loans");
        }
    }

    /**
     * All that invariants see.
     *
     * @param orders the ids of the orders
     * @param shelves the branches
     * @param granted the orders for which {@link Desk#place} returned true
     * @param refused those for which it returned false; an order that a crash interrupted is in neither
     */
    record Town(List<String> orders, List<Shelf> shelves, History<String> granted, History<String> refused) {}

    /** Builds a branch, in each life of its node, on the tables {@code shelf}, {@code loans} and {@code notes}. */
    Branch branch(Sql sql);

    /** Builds the desk, in each life of its node, on the table {@code notes}. */
    Desk desk(Sql sql, List<Branch> branches, Clock clock);
}

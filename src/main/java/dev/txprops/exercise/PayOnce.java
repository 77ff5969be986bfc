package dev.txprops.exercise;

import dev.txprops.port.Sql;

/** Exercise 15: a payment that a client may repeat. */
public interface PayOnce extends Exercise {
    /** Takes fines from a member's prepaid card. */
    @FunctionalInterface
    interface Cashier {
        /** Returns true if the fine is paid, and false if the balance is too low. A repeat has the same key. */
        boolean pay(String key, int amount);
    }

    /** Builds the cashier, in each life of its node, on the tables {@code card} and {@code payments}. */
    Cashier cashier(Sql sql);
}

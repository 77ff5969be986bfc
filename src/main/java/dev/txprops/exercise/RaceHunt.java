package dev.txprops.exercise;

import dev.txprops.port.Sql;
import dev.txprops.sim.World;

/** Exercise 14: a test that finds two races with {@link World#serializable}, and a card that has neither. */
public interface RaceHunt extends Exercise {
    /** A member's prepaid card, which starts with a balance of 10. */
    interface Card {
        /** Adds to the balance. */
        void topUp(int amount);

        /** Takes the amount and returns true, or returns false if the balance is too low. */
        boolean spend(int amount);
    }

    /** Adds the requests of one run, and the invariant that judges them. */
    void test(World world, Card card);

    /** Builds a card on the table {@code card}. Each request gets one of its own, as on separate servers. */
    Card card(Sql sql);
}

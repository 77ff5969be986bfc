package dev.txprops.protocol.twophase;

import java.util.List;

/** What clients and participants may ask of the coordinator. Every call is safe to repeat. */
public interface Transactions {
    /** Runs transaction {@code id}, in which participant {@code i} works on {@code items.get(i)}. */
    Decision run(String id, List<String> items);

    /** Returns the decision so far. */
    Decision decision(String id);
}

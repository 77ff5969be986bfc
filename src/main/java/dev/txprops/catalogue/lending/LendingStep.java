package dev.txprops.catalogue.lending;

import java.util.Locale;

/** The four steps of a lending saga, each at a service of its own. */
public enum LendingStep {
    /** The catalog marks the book as on loan, if it is on the shelf. */
    RESERVE("catalog", 1),
    /** Fees adds a charge of 5. */
    CHARGE("fees", 5),
    /** Membership counts one more open loan. */
    COUNT("membership", 1),
    /** The mailer sends a message, which cannot be taken back. */
    NOTIFY("mailer", 1);

    private final String service;
    private final int amount;

    LendingStep(String service, int amount) {
        this.service = service;
        this.amount = amount;
    }

    /** Returns the name of the service that runs the step. */
    public String service() {
        return service;
    }

    /** Returns what the step adds to its service's ledger. */
    public int amount() {
        return amount;
    }

    /** Returns whether the step can only be corrected, not undone. */
    public boolean irreversible() {
        return this == NOTIFY;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

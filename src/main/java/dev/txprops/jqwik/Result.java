package dev.txprops.jqwik;

/** What a check searched. Its {@code toString} says so in words. Only txprops implements this interface. */
public interface Result {
    /** {@return how many runs were made before any shrinking, generated and exhaustive together} */
    long runs();

    /**
     * {@return whether an exhaustive search followed every run of every small workload to its end} That is within its
     * bound on faults, and with time passing at most twice during an outage or a partition.
     */
    boolean searchedToTheEnd();
}

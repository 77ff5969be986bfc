package dev.txprops.lab.internal;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What WATCH/MULTI costs, against a bare increment and a lock, on a store that serves one command a tick. */
public final class Contention {
    /** Where every counter starts. */
    static final int STARTING_COUNT = 10;

    private static final int MOST_CLIENTS = 10_000;
    private static final int MOST_JOBS = 1_000_000;

    /** How a client changes a counter. */
    public enum Scheme {
        ATOMIC,
        WATCH,
        LOCK;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One run's parameters.
     *
     * @param jobs for each client
     * @param think ticks between a client's read and its write
     * @param block ticks for which a MULTI..EXEC block occupies the store
     */
    public record Setup(
            Scheme scheme, int clients, int branches, int limit, int jobs, int think, int block, long seed) {
        public static final Setup DEFAULT = new Setup(Scheme.WATCH, 16, 6, 20, 30, 3, 4, 20260731);

        public Setup {
            Bounds.require("clients", clients, 1, MOST_CLIENTS);
            Bounds.require("branches", branches, 1, Integer.MAX_VALUE);
            Bounds.require("jobs", jobs, 1, MOST_JOBS);
            Bounds.require("think", think, 0, Integer.MAX_VALUE);
            Bounds.require("block", block, 1, Integer.MAX_VALUE);
            Bounds.require("seed", seed, 0, 0xFFFF_FFFFL);
            if (limit < STARTING_COUNT) {
                throw new IllegalArgumentException("--limit %s is below %s, the count at which every branch starts"
                        .formatted(limit, STARTING_COUNT));
            }
            if ((long) clients * jobs > MOST_JOBS) {
                throw new IllegalArgumentException("--clients times --jobs must be at most %s, not %s"
                        .formatted(MOST_JOBS, (long) clients * jobs));
            }
        }

        Setup with(Scheme scheme, int clients, int block) {
            return new Setup(scheme, clients, branches, limit, jobs, think, block, seed);
        }
    }

    /**
     * What one run counted.
     *
     * @param blocked ticks that clients spent ready but not served, summed over the clients
     * @param blockedByBlock the part of {@code blocked} spent behind a MULTI..EXEC block
     */
    public record Row(
            @JsonUnwrapped Setup settings,
            long ticks,
            long conflicts,
            long overruns,
            long blocked,
            long blockedByBlock,
            long metadataBytes,
            long totalBytes) {
        public double retriesPerJob() {
            return (double) conflicts / (settings.clients * settings.jobs);
        }

        /** The blocks' share of all waiting, in percent. */
        public double blockShare() {
            return blocked == 0 ? 0 : 100.0 * blockedByBlock / blocked;
        }

        /** The most waiting that one block can cause: every other client, for all but its first tick. */
        public long blockBound() {
            return (settings.block - 1L) * (settings.clients - 1);
        }
    }

    /** The three standard tables. Each varies one of the default settings. */
    public record Tables(List<Row> byClients, List<Row> byScheme, List<Row> byBlock) {
        /** Every run once, though the default one is in all three tables. */
        public List<Row> rows() {
            return Stream.of(byClients, byScheme, byBlock)
                    .flatMap(List::stream)
                    .distinct()
                    .toList();
        }
    }

    private Contention() {}

    /** Runs the three standard tables. */
    public static Tables standardTables() {
        Setup usual = Setup.DEFAULT;
        return new Tables(
                Stream.of(2, 4, 8, 16, 32)
                        .map(clients -> run(usual.with(Scheme.WATCH, clients, usual.block)))
                        .toList(),
                Stream.of(Scheme.values())
                        .map(scheme -> run(usual.with(scheme, usual.clients, usual.block)))
                        .toList(),
                Stream.of(1, 2, 4, 8, 16)
                        .map(block -> run(usual.with(Scheme.WATCH, usual.clients, block)))
                        .toList());
    }

    /**
     * Runs until the last job is applied.
     *
     * @throws IllegalArgumentException if that takes more than {@link TickModel#MOST_TICKS} ticks
     */
    public static Row run(Setup settings) {
        return new TickModel(settings).run();
    }
}

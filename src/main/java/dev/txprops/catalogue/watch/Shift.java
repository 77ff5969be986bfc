package dev.txprops.catalogue.watch;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * The WATCH workload. Every counter starts at 0.
 *
 * @param limit the most open loans that a branch may have
 * @param clients the jobs of each client, in order
 */
public record Shift(int limit, List<List<Job>> clients) {
    /**
     * One loan or return.
     *
     * @param borrow true to borrow, false to return
     * @param branch where, from 1
     */
    public record Job(boolean borrow, int branch) {
        /** Returns the key of the branch's counter. */
        public String key() {
            return "branch-" + branch;
        }

        @Override
        public String toString() {
            return (borrow ? "borrows at " : "returns at ") + key();
        }
    }

    /** Generates 2-6 clients with 1-5 jobs each, at 1-3 branches with a limit of 1-4. */
    public static Arbitrary<Shift> arbitrary() {
        // Mostly borrows, or few counters would come near their limit.
        Arbitrary<Job> jobs = Combinators.combine(
                        Arbitraries.of(true, true, true, false), Arbitraries.of(1, 1, 1, 2, 3))
                .as(Job::new);
        return Combinators.combine(
                        Arbitraries.integers().between(1, 4),
                        jobs.list()
                                .ofMinSize(1)
                                .ofMaxSize(5)
                                .list()
                                .ofMinSize(2)
                                .ofMaxSize(6))
                .as(Shift::new);
    }

    /** Returns the key of each counter that some job uses. */
    public List<String> keys() {
        Set<String> keys = new TreeSet<>();
        clients.forEach(jobs -> jobs.forEach(job -> keys.add(job.key())));
        return List.copyOf(keys);
    }

    @Override
    public String toString() {
        return IntStream.range(0, clients.size())
                .mapToObj(i -> clients.get(i).stream()
                        .map(Job::toString)
                        .collect(Collectors.joining(", ", "client-" + (i + 1) + " ", "")))
                .collect(Collectors.joining("; ", "limit " + limit + "; ", ""));
    }
}

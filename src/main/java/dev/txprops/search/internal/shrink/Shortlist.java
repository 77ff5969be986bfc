package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Workload;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Stands in for the small workloads of a scenario that names none. It shrinks generated workloads blindly, without
 * running them, and searches those that it meets most often: they are the simplest that the generator has.
 */
final class Shortlist {
    private static final int WALKS = 100;
    private static final int LONGEST_WALK = 40;
    private static final int LENGTH = 40;

    /** Each round gives every workload some steps, and the simplest ones many more. */
    private static final int STEPS_EACH = 700;

    private static final int STEPS_FOR_THE_SIMPLEST = 4_000;
    private static final int MOST_ROUNDS = 6;
    private static final int ENOUGH_FAILURES = 12;

    private static final class Entry {
        final Workload workload;
        int meetings;
        int tries;

        Entry(Workload workload) {
            this.workload = workload;
        }
    }

    private final Trials trials;
    private final Map<Object, Entry> met = new LinkedHashMap<>();

    Shortlist(Subject subject, Trials trials) {
        this.trials = trials;
        SplittableRandom random = new SplittableRandom(0);
        List<Long> runs = LongStream.range(0, WALKS).boxed().toList();
        for (Workload start :
                subject.generate(runs, runs.stream().map(Trials::seed).toList())) {
            List<Workload> candidates = List.of(start);
            for (int hop = 0; hop < LONGEST_WALK && !candidates.isEmpty() && trials.mayGoOn(); hop++) {
                Workload next = candidates.get(random.nextInt(candidates.size()));
                met.computeIfAbsent(next.value(), value -> new Entry(next)).meetings++;
                candidates = next.smaller().get();
            }
        }
    }

    /** For each workload that failed, its smallest failure; the smallest of all first. A rare bug gets more rounds. */
    List<Failure> failures(Failure toBeat) {
        List<Entry> entries = met.values().stream()
                .sorted(Comparator.<Entry>comparingInt(entry -> -entry.meetings)
                        .thenComparingInt(
                                entry -> entry.workload.value().toString().length()))
                .limit(LENGTH)
                .toList();
        List<Failure> found = new ArrayList<>();
        for (int round = 0; round < MOST_ROUNDS && found.size() < ENOUGH_FAILURES; round++) {
            for (int rank = 0; rank < entries.size(); rank++) {
                Entry entry = entries.get(rank);
                found.addAll(
                        trials.within(STEPS_EACH + STEPS_FOR_THE_SIMPLEST / (rank + 1), () -> sample(entry, toBeat)));
            }
        }
        Map<Workload, Failure> smallest = new LinkedHashMap<>();
        found.stream()
                .sorted(Comparator.comparing(Failure::size))
                .forEach(failure -> smallest.putIfAbsent(failure.workload(), failure));
        return List.copyOf(smallest.values());
    }

    private List<Failure> sample(Entry entry, Failure toBeat) {
        List<Failure> found = new ArrayList<>();
        while (trials.mayGoOn() && found.size() < ENOUGH_FAILURES / 2) {
            trials.atRandom(entry.workload, entry.tries++, toBeat).ifPresent(found::add);
        }
        return found;
    }
}

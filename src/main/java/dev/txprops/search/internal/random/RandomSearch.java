package dev.txprops.search.internal.random;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Tally;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Generated runs on several threads. Run {@code i} depends only on the seed, the scenario's name and {@code i}, and
 * batches are counted in order up to the first that fails, so the number of workers never shows in the result.
 */
public final class RandomSearch {
    private static final int BATCH = 32;

    /** Of runs 0 to {@code tries - 1}, those whose number is {@code shard - 1} modulo {@code shards}. */
    public record Plan(long seed, long tries, int shard, int shards, int workers) {}

    /** What was run, up to and including the first failure or mistake. */
    public record Outcome(
            Tally tally,
            @Nullable Failure failure,
            @Nullable RuntimeException mistake) {
        boolean isFinal() {
            return failure != null || mistake != null;
        }
    }

    private final Subject subject;
    private final Plan plan;
    private final Progress progress;
    private final AtomicLong nextBatch = new AtomicLong();
    private final Map<Long, Outcome> waiting = new HashMap<>();
    private Outcome total = new Outcome(new Tally(), null, null);
    private long counted;
    private volatile boolean found;

    private RandomSearch(Subject subject, Plan plan, Progress progress) {
        this.subject = subject;
        this.plan = plan;
        this.progress = progress;
    }

    public static Outcome run(Subject subject, Plan plan, Progress progress) {
        RandomSearch search = new RandomSearch(subject, plan, progress);
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            CompletableFuture.allOf(IntStream.range(0, plan.workers)
                            .mapToObj(worker -> CompletableFuture.runAsync(search::superviseWork, threads))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            threads.shutdown();
        }
        return search.total;
    }

    public static long seedOfRun(long seed, String scenario, long index) {
        long base = new SplittableRandom(seed).nextLong() + scenario.hashCode();
        return new SplittableRandom(new SplittableRandom(base).nextLong() + index).nextLong();
    }

    /** A stuck worker never counts its batch, so that is done for it. */
    private void superviseWork() {
        AtomicLong batch = new AtomicLong();
        try {
            Simulator.supervised(() -> {
                work(batch);
                return batch;
            });
        } catch (Inconclusive stuck) {
            count(batch.get(), new Outcome(new Tally(), null, stuck));
        }
    }

    private void work(AtomicLong current) {
        try (Simulator simulator = new Simulator()) {
            Sampler sampler = new Sampler(simulator, subject);
            while (!found && !progress.timeIsUp()) {
                long batch = nextBatch.getAndIncrement();
                current.set(batch);
                List<Long> indexes = LongStream.range(batch * BATCH, (batch + 1) * BATCH)
                        .map(position -> position * plan.shards + plan.shard - 1)
                        .filter(index -> index < plan.tries)
                        .boxed()
                        .toList();
                if (indexes.isEmpty()) {
                    return;
                }
                sampler.nextTally();
                count(batch, run(sampler, batch, indexes));
            }
        }
    }

    private Outcome run(Sampler sampler, long batch, List<Long> indexes) {
        try {
            List<Long> seeds = indexes.stream()
                    .map(index -> seedOfRun(plan.seed, subject.name(), index))
                    .toList();
            List<Workload> workloads = subject.generate(indexes, seeds);
            for (int i = 0; i < seeds.size(); i++) {
                Optional<Failure> failure = sampler.run(
                        batch * BATCH + i, workloads.get(i), subject.rules(), new RandomScheduler(seeds.get(i)));
                if (failure.isPresent()) {
                    return new Outcome(sampler.tally(), failure.get(), null);
                }
            }
            return new Outcome(sampler.tally(), null, null);
        } catch (RuntimeException mistake) {
            return new Outcome(sampler.tally(), null, mistake);
        }
    }

    private synchronized void count(long batch, Outcome outcome) {
        found = found || outcome.isFinal();
        waiting.putIfAbsent(batch, outcome);
        while (!total.isFinal() && waiting.containsKey(counted)) {
            Outcome next = Objects.requireNonNull(waiting.remove(counted++));
            total.tally.add(next.tally);
            total = new Outcome(total.tally, next.failure, next.mistake);
        }
        progress.reached(total.tally.runs());
    }
}

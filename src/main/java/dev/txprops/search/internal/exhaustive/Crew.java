package dev.txprops.search.internal.exhaustive;

import dev.txprops.sim.internal.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The threads of a search, each with a simulator of its own. The caller's thread is one of them. */
final class Crew implements AutoCloseable {
    /** A helper is not worth waking for fewer jobs than this. */
    private static final int JOBS_A_WORKER = 4;

    private record Helper(ExecutorService thread, Simulator simulator) {}

    private final Simulator own;
    private final int workers;
    private final List<Helper> helpers = new ArrayList<>();

    Crew(Simulator own, int workers) {
        this.own = own;
        this.workers = workers;
    }

    /** Returns once every job is done. */
    void run(List<? extends Consumer<Simulator>> jobs) {
        AtomicInteger next = new AtomicInteger();
        Consumer<Simulator> work = simulator -> {
            for (int job = next.getAndIncrement(); job < jobs.size(); job = next.getAndIncrement()) {
                jobs.get(job).accept(simulator);
            }
        };
        while (helpers.size() + 1 < Math.min(workers, jobs.size() / JOBS_A_WORKER)) {
            helpers.add(new Helper(Executors.newSingleThreadExecutor(), new Simulator()));
        }
        List<CompletableFuture<Void>> helping = helpers.stream()
                .map(helper -> CompletableFuture.runAsync(() -> work.accept(helper.simulator), helper.thread))
                .toList();
        try {
            work.accept(own);
        } finally {
            helping.forEach(CompletableFuture::join);
        }
    }

    @Override
    public void close() {
        for (Helper helper : helpers) {
            helper.thread.shutdown();
            helper.simulator.close();
        }
    }
}

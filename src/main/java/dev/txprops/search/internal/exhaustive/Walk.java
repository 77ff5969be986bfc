package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One exhaustive search under way. It makes its runs in rounds of a fixed size, and takes in the results of a round in a
 * fixed order, so the number of workers never shows.
 */
final class Walk {
    private static final int ROUND = 128;

    private final class Run implements Consumer<Simulator> {
        final Probe probe;
        Optional<Failure> failure = Optional.empty();

        @Nullable
        RuntimeException mistake;

        Run(@Nullable Fork from) {
            probe = new Probe(frontier, from, actor -> !startsAtOnce.contains(actor));
        }

        @Override
        public void accept(Simulator simulator) {
            try {
                failure = Failure.of(workload, simulator.run(workload.wiring(), rules, probe));
            } catch (RuntimeException thrown) {
                mistake = thrown;
            }
        }
    }

    private final Exhaustive bounds;
    private final Rules rules;
    private final Workload workload;
    private final Frontier frontier;
    private final Set<String> startsAtOnce = new HashSet<>();
    private @Nullable Failure best;
    private long runs;

    Walk(Exhaustive bounds, int maxWaits, Rules rules, Workload workload) {
        this.bounds = bounds;
        // The engine treats a run as long from a quarter of the step limit on.
        this.rules = rules.withMaxFaults(bounds.maxFaults())
                .withStepLimit(Math.max(rules.stepLimit(), 4 * bounds.maxSteps() + 8));
        this.workload = workload;
        this.frontier =
                new Frontier(bounds.maxSteps(), maxWaits, bounds.reduced(), bounds.reduced() && rules.stateless());
    }

    Exhaustive.Coverage search(Simulator simulator, Progress progress, Predicate<Failure> wanted, boolean stopAtFirst) {
        boolean finished = bounds.maxSteps() < 0;
        if (!finished) {
            findWhoseStartCannotMatter(simulator);
        }
        boolean atTheStart = true;
        try (Crew crew = new Crew(simulator, bounds.workers())) {
            while (!finished && runs < bounds.maxRuns() && !progress.cancelled() && !(stopAtFirst && best != null)) {
                List<@Nullable Fork> forks = atTheStart
                        ? Collections.singletonList(null)
                        : frontier.take((int) Math.min(ROUND, bounds.maxRuns() - runs));
                List<Run> round = forks.stream().map(Run::new).toList();
                crew.run(round);
                for (int i = 0; i < round.size() && !(stopAtFirst && best != null); i++) {
                    takeIn(round.get(i), wanted);
                }
                atTheStart = frontier.beginAgainFor(round.stream()
                        .flatMap(run -> run.probe.newFacts.stream())
                        .collect(Collectors.toSet()));
                finished = !atTheStart && frontier.isEmpty() && !(stopAtFirst && best != null);
                progress.reached(runs);
            }
        }
        return new Exhaustive.Coverage(
                workload, bounds, runs, finished, frontier.cutRuns, frontier.cutWaits, frontier.merging, best);
    }

    private void takeIn(Run run, Predicate<Failure> wanted) {
        runs++;
        if (run.mistake != null) {
            throw run.mistake;
        }
        frontier.record(run.probe);
        run.failure
                .filter(found -> found.size().steps() <= frontier.maxSteps)
                .filter(wanted)
                .ifPresent(found -> {
                    best = found;
                    frontier.lowerMaxSteps(found.size().steps() - 1);
                });
    }

    /** An actor that touches nothing shared before its first step may as well start at once. Any other is held back. */
    private void findWhoseStartCannotMatter(Simulator simulator) {
        Scheduler noStep = new Scheduler() {
            @Override
            public @Nullable Choice pick(List<Choice> enabled) {
                return null;
            }

            @Override
            public boolean startsLate(String actor) {
                startsAtOnce.add(actor);
                return false;
            }
        };
        Set<String> sensitive = simulator.run(workload.wiring(), rules, noStep).sensitiveStarts();
        startsAtOnce.removeAll(sensitive);
    }
}

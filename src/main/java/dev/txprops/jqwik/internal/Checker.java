package dev.txprops.jqwik.internal;

import dev.txprops.report.internal.Finding;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Tally;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.exhaustive.Exhaustive;
import dev.txprops.search.internal.random.RandomSearch;
import dev.txprops.search.internal.shrink.Shrinker;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Searches one scenario, shrinks what it finds, and gives the verdict. */
public final class Checker {
    private final Definition<?> scenario;
    private final Settings settings;
    private final Progress progress;
    private final List<Exhaustive.Coverage> coverage = new ArrayList<>();
    private final long start = System.nanoTime();
    private Tally tally = new Tally();

    private Checker(Definition<?> scenario, Settings settings, Progress progress) {
        this.scenario = scenario;
        this.settings = settings;
        this.progress = progress;
    }

    public static Checked check(Definition<?> scenario, Settings settings, Progress progress) {
        Checker checker = new Checker(scenario, settings, progress);
        try (Simulator simulator = new Simulator()) {
            return checker.check(simulator);
        } catch (Inconclusive mistake) {
            return checker.result(null, mistake.getMessage());
        }
    }

    private Checked check(Simulator simulator) {
        Optional<Failure> failure = searchExhaustively(simulator).or(this::searchAtRandom);
        if (failure.isPresent()) {
            return result(
                    scenario.finding(
                            simulator,
                            new Shrinker(simulator, scenario, failure.get(), settings.proofRuns(), progress).finish()),
                    null);
        }
        if (progress.cancelled() && scenario.expected() == Verdict.FALSIFIED) {
            return result(null, "stopped before a counterexample was found");
        }
        if (progress.cancelled() && tally.runs() == 0) {
            return result(null, "stopped before the search was done");
        }
        return result(null, tally.shortfall().orElse(null));
    }

    private Optional<Failure> searchExhaustively(Simulator simulator) {
        Exhaustive bounds = settings.exhaustive();
        if (bounds == null) {
            return Optional.empty();
        }
        if (scenario.smallWorkloads().isEmpty()) {
            throw new Inconclusive(
                    "an exhaustive search needs small workloads; name some with Scenario.withSmallWorkloads");
        }
        for (Workload workload : scenario.smallWorkloads()) {
            Exhaustive.Coverage covered = bounds.first(simulator, scenario.rules(), workload, progress);
            coverage.add(covered);
            if (covered.failure() != null) {
                return Optional.of(covered.failure());
            }
        }
        return Optional.empty();
    }

    private Optional<Failure> searchAtRandom() {
        RandomSearch.Outcome outcome = RandomSearch.run(scenario, settings.plan(scenario.expected()), progress);
        tally = outcome.tally();
        if (outcome.mistake() != null) {
            throw outcome.mistake();
        }
        return Optional.ofNullable(outcome.failure());
    }

    private Checked result(@Nullable Finding finding, @Nullable String doubt) {
        return new Checked(
                scenario,
                tally,
                List.copyOf(coverage),
                finding,
                doubt,
                TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }
}

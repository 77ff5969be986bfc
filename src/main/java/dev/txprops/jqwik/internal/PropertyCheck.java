package dev.txprops.jqwik.internal;

import dev.txprops.report.internal.Counterexample;
import dev.txprops.report.internal.Finding;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.search.internal.random.Sampler;
import dev.txprops.search.internal.shrink.Shrinker;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What one jqwik property keeps from try to try. It lives on the property's thread. */
final class PropertyCheck implements AutoCloseable {
    private static final ThreadLocal<@Nullable PropertyCheck> CURRENT = new ThreadLocal<>();

    final TestCase test;
    final Map<Definition<?>, Sampler> samplers = new LinkedHashMap<>();
    final Simulator simulator = new Simulator();
    /** The one case to run, when a log's command asks for it. */
    final @Nullable Counterexample requested;
    /** The run of {@link #requested}. */
    @Nullable
    Finding replayed;
    /** The latest case that failed. */
    @Nullable
    Trial failed;

    PropertyCheck(TestCase test, @Nullable Counterexample requested) {
        this.test = test;
        this.requested = requested;
        CURRENT.set(this);
    }

    static boolean isRunning() {
        return CURRENT.get() != null;
    }

    static PropertyCheck current() {
        PropertyCheck current = CURRENT.get();
        if (current == null) {
            throw new Inconclusive(
                    "Scenario.runs works only in a jqwik property; from a plain test, call Scenario.check");
        }
        return current;
    }

    Trial next(Definition<?> scenario, long seed) {
        Counterexample first = requested != null
                ? requested
                : samplers.containsKey(scenario)
                        ? null
                        : test.lastFailure(scenario).orElse(null);
        samplers.computeIfAbsent(scenario, subject -> new Sampler(simulator, subject));
        if (first != null) {
            Settings.require(
                    first.scenario().equals(scenario.name()),
                    "txprops.replay holds a case of " + first.scenario() + ", but this property checks "
                            + scenario.name());
            return new Trial(
                    this, scenario, scenario.workloads().read(first.workload()), () -> new Replay(first.schedule()), 0);
        }
        return new Trial(this, scenario, scenario.generate(List.of(seed)).get(0), () -> new RandomScheduler(seed), 0);
    }

    Optional<Failure> run(Trial trial, Rules rules) {
        if (requested != null) {
            replayed = trial.scenario.replay(simulator, requested, rules);
            return Failure.of(trial.workload, replayed.trace());
        }
        Sampler sampler = Objects.requireNonNull(samplers.get(trial.scenario));
        Optional<Failure> failure = sampler.run(sampler.tally().runs(), trial.workload, rules, trial.scheduler.get());
        if (failure.isPresent()) {
            failed = trial;
            if (trial.shrinker == null) {
                trial.shrinker =
                        new Shrinker(simulator, trial.scenario, failure.get(), Settings.PROOF_RUNS, Progress.SILENT);
            }
        }
        return failure;
    }

    @Override
    public void close() {
        CURRENT.remove();
        simulator.close();
    }
}

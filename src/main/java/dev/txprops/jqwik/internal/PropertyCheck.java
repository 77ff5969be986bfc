package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.io.internal.Input;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.random.RandomScheduler;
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
    final Map<Definition, Checker> checkers = new LinkedHashMap<>();
    final Simulator simulator = new Simulator();
    /** The one case to run, when a log's command asks for it. */
    final @Nullable Counterexample requested;
    /** The run of {@link #requested}. */
    @Nullable
    Finding replayed;
    /** The latest case that failed. */
    @Nullable
    GeneratedRun failed;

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

    GeneratedRun next(Definition scenario, long seed) {
        Counterexample first = requested != null
                ? requested
                : checkers.containsKey(scenario)
                        ? null
                        : test.lastFailure(scenario).orElse(null);
        checkers.computeIfAbsent(
                scenario, subject -> new Checker(simulator, subject, Settings.defaults(), Progress.SILENT));
        if (first != null) {
            Input.require(
                    first.scenario().equals(scenario.name()),
                    "txprops.replay holds a case of " + first.scenario() + ", but this property checks "
                            + scenario.name());
            return new GeneratedRun(
                    this, scenario, scenario.workloads().read(first.workload()), () -> new Replay(first.schedule()), 0);
        }
        return new GeneratedRun(
                this, scenario, scenario.generate(List.of(seed)).get(0), () -> new RandomScheduler(seed), 0);
    }

    Optional<Failure> run(GeneratedRun run, Rules rules) {
        if (requested != null) {
            replayed = run.scenario.replay(simulator, requested, rules);
            return Failure.of(run.workload, replayed.trace());
        }
        Checker checker = checker(run.scenario);
        Optional<Failure> failure = checker.run(run.workload, rules, run.scheduler.get());
        if (failure.isPresent()) {
            failed = run;
            if (run.shrinker == null) {
                run.shrinker = checker.shrinker(failure.get());
            }
        }
        return failure;
    }

    Checker checker(Definition scenario) {
        return Objects.requireNonNull(checkers.get(scenario));
    }

    @Override
    public void close() {
        CURRENT.remove();
        simulator.close();
    }
}

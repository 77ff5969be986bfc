package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.exhaustive.Exhaustive;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the smallest failure of one invariant, shrinking the workload, the schedule and the faults together. Its later
 * stages use fixed seeds and win ties, so nearly every seed of the search ends in the same story.
 */
public final class Shrinker {
    /** The most steps that shrinking runs before the proof. */
    public static final int BUDGET = 1_000_000;

    private static final int DESCENT_BUDGET = 400_000;
    /** Less, where the scenario names small workloads: they are the likelier way down. */
    private static final int DESCENT_BUDGET_BESIDE_SMALL = 60_000;

    /** A real server makes runs this much slower, and whoever has a failing test is waiting for its story. */
    private static final int PRICE_OF_A_SERVER = 10;

    private static final int SMALL_TRIES = 2_500;
    private static final int FRESH_DESCENTS = 3;
    private static final int FAILURES_A_SMALL_WORKLOAD = 3;

    /** The proof of a failure longer than this gets fewer runs, so that its steps stay in bounds too. */
    private static final int STEPS_A_PROOF_RUN = 60;

    /** What the search for anything shorter may use at the end. */
    public record Proof(long runs, int workers) {}

    private final Simulator simulator;
    private final Subject subject;
    private final Rules rules;
    private final Proof proof;
    private final Progress progress;
    private final Trials trials;
    private final Descent descent;
    private final int originalSteps;
    private Failure best;
    private boolean proved;

    public Shrinker(Simulator simulator, Subject subject, Failure failure, Proof proof, Progress progress) {
        this.simulator = simulator;
        this.subject = subject;
        this.rules = subject.rules().checking(failure.invariant());
        this.proof = proof;
        this.progress = progress;
        this.trials = new Trials(simulator, rules, progress, BUDGET);
        this.descent = new Descent(trials);
        this.best = failure;
        this.originalSteps = failure.size().steps();
        if (failure.trace().usedAServer() && !subject.isMeantToBreak()) {
            trials.raisePrice(PRICE_OF_A_SERVER);
        }
    }

    /** Shrinks to the end. */
    public Shrinker finish() {
        trials.report(best, 0);
        List<Workload> small = subject.smallWorkloads();
        best = trials.within(small.isEmpty() ? DESCENT_BUDGET : DESCENT_BUDGET_BESIDE_SMALL, () -> descent.from(best));
        if (small.isEmpty()) {
            onTheSimplestWorkloads();
        } else {
            onTheSmallWorkloads(small);
        }
        // An endless run is shown as one turn of its loop, which a bounded search cannot compare with.
        if (!best.isEndless()) {
            lookForAnythingShorter();
        }
        return this;
    }

    public Failure best() {
        return best;
    }

    public int originalSteps() {
        return originalSteps;
    }

    /** Whether a finished search found no run of this workload with fewer steps and no more faults. */
    public boolean provedShortest() {
        return proved;
    }

    private void keepIfNoLarger(Failure failure) {
        best = failure.size().compareTo(best.size()) <= 0 ? failure : best;
    }

    /** Some minima need one part of the workload to grow while another shrinks, which no candidate does. */
    private void onTheSmallWorkloads(List<Workload> small) {
        small.stream()
                .flatMap(workload ->
                        descent.search(workload, SMALL_TRIES / small.size(), FAILURES_A_SMALL_WORKLOAD, best).stream())
                .min(Comparator.comparing(Failure::size))
                .ifPresent(this::keepIfNoLarger);
    }

    /** A descent ends at the bottom of the valley that it began in, so this begins again in a few others. */
    private void onTheSimplestWorkloads() {
        Comparator<Failure> simplest = Comparator.comparing(Failure::size)
                .thenComparingInt(
                        failure -> failure.workload().value().toString().length());
        best = Stream.concat(
                        new Shortlist(subject, trials)
                                .failures(best).stream().limit(FRESH_DESCENTS).map(descent::from),
                        Stream.of(best))
                .min(simplest)
                .orElseThrow();
        descent.search(best.workload(), SMALL_TRIES / 2, FAILURES_A_SMALL_WORKLOAD, best)
                .ifPresent(this::keepIfNoLarger);
    }

    private void lookForAnythingShorter() {
        int steps = best.size().steps();
        long runs = trials.afford(proof.runs) * STEPS_A_PROOF_RUN / Math.max(steps, STEPS_A_PROOF_RUN);
        try {
            Exhaustive.Coverage coverage = new Exhaustive(steps - 1, best.size().faults(), runs, true, proof.workers)
                    .shortest(
                            simulator,
                            rules,
                            best.workload(),
                            asShrinking(),
                            failure -> failure.invariant().equals(rules.invariant()));
            Optional.ofNullable(coverage.failure()).map(descent::trimmed).ifPresent(this::keepIfNoLarger);
            proved = coverage.finished();
        } catch (Inconclusive mistake) {
            // The failure in hand stands, whatever is wrong with some other run.
            proved = false;
        }
    }

    private Progress asShrinking() {
        return new Progress() {
            @Override
            public void reached(long runs) {
                trials.report(best, runs);
            }

            @Override
            public boolean cancelled() {
                return progress.cancelled();
            }
        };
    }
}

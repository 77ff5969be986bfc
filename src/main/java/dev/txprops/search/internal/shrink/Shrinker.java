package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.exhaustive.Exhaustive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Proposes ever smaller failures of one invariant, shrinking the workload, the schedule and the faults together. The
 * scenario's small workloads are searched with fixed seeds and win ties, so nearly every seed ends in the same story.
 */
public final class Shrinker {
    private static final int TRIM_BUDGET = 3_000;
    private static final int WORKLOAD_BUDGET = 4_000;
    /** Less, where the scenario names small workloads: they are the likelier way down. */
    private static final int WORKLOAD_BUDGET_BESIDE_SMALL = 300;

    private static final int SMALL_WORKLOAD_BUDGET = 2_500;
    private static final int TRIES_A_CANDIDATE = 150;
    private static final int FAILURES_A_SMALL_WORKLOAD = 3;

    private final Simulator simulator;
    private final Subject subject;
    private final Rules rules;
    private final long proofBudget;
    private final Progress progress;
    private final Trials workloadTrials;
    private final Deque<Supplier<Optional<Failure>>> stages = new ArrayDeque<>();
    private final Set<Object> workloadsTried = new HashSet<>();
    private final int originalSteps;
    private Failure best;
    private boolean proved;

    /** {@code proofBudget} is how many runs the search for anything shorter may take at the end. */
    public Shrinker(Simulator simulator, Subject subject, Failure failure, long proofBudget, Progress progress) {
        this.simulator = simulator;
        this.subject = subject;
        this.rules = subject.rules().checking(failure.invariant());
        this.proofBudget = proofBudget;
        this.progress = progress;
        this.workloadTrials = new Trials(
                simulator,
                rules,
                progress,
                subject.smallWorkloads().isEmpty() ? WORKLOAD_BUDGET : WORKLOAD_BUDGET_BESIDE_SMALL);
        this.best = failure;
        this.originalSteps = failure.size().steps();
        stages.addAll(
                List.of(this::trimmed, this::onASmallerWorkload, this::onTheSmallWorkloads, this::anythingShorter));
    }

    /** The next failure, which is no larger than the last; empty once there is none. */
    public Optional<Failure> next() {
        while (!stages.isEmpty()) {
            Optional<Failure> smaller = stages.remove().get();
            if (smaller.isPresent()) {
                best = smaller.get();
                return smaller;
            }
        }
        return Optional.empty();
    }

    /** Shrinks to the end. */
    public Shrinker finish() {
        while (next().isPresent()) {}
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

    private Trials trials(long budget) {
        return new Trials(simulator, rules, progress, budget);
    }

    private boolean isNoLarger(Failure failure) {
        return failure.size().compareTo(best.size()) <= 0;
    }

    private Optional<Failure> trimmed() {
        return Optional.of(trials(TRIM_BUDGET).trim(best))
                .filter(failure -> failure.size().compareTo(best.size()) < 0);
    }

    /** The old schedule first, as that is cheap; but a smaller workload often needs a different one. */
    private Optional<Failure> onASmallerWorkload() {
        List<Workload> candidates = best.workload().smaller().get();
        List<Choice> schedule = best.trace().schedule();
        Optional<Failure> found = replayed(candidates, schedule)
                .or(() -> firstOf(Edits.withEachActorLast(schedule), renamed -> replayed(candidates, renamed.get())))
                .or(() -> firstOf(candidates, this::searched));
        stages.push(found.isPresent() ? this::onASmallerWorkload : this::trimmed);
        return found;
    }

    private Optional<Failure> replayed(List<Workload> candidates, List<Choice> schedule) {
        return firstOf(
                candidates,
                workload -> workloadTrials.replay(workload, schedule, best).map(workloadTrials::trim));
    }

    private Optional<Failure> searched(Workload workload) {
        return workloadsTried.add(workload.value())
                ? workloadTrials.search(workload, TRIES_A_CANDIDATE, 1)
                : Optional.empty();
    }

    private <T> Optional<Failure> firstOf(List<T> candidates, Function<T, Optional<Failure>> attempt) {
        return candidates.stream()
                .takeWhile(candidate -> workloadTrials.mayGoOn())
                .map(candidate -> attempt.apply(candidate).filter(this::isNoLarger))
                .filter(Optional::isPresent)
                .findFirst()
                .flatMap(found -> found);
    }

    /** Some minima need one part of the workload to grow while another shrinks, which no candidate does. */
    private Optional<Failure> onTheSmallWorkloads() {
        List<Workload> small = subject.smallWorkloads();
        return small.stream()
                .flatMap(workload -> trials(SMALL_WORKLOAD_BUDGET)
                        .search(workload, SMALL_WORKLOAD_BUDGET / small.size(), FAILURES_A_SMALL_WORKLOAD)
                        .stream())
                .min(Comparator.comparing(Failure::size))
                .filter(this::isNoLarger);
    }

    private Optional<Failure> anythingShorter() {
        // An endless run is shown as one turn of its loop, which a bounded search cannot compare with.
        if (best.isEndless()) {
            return Optional.empty();
        }
        Exhaustive.Coverage coverage = new Exhaustive(
                        best.size().steps() - 1, best.size().faults(), proofBudget, true)
                .shortest(
                        simulator,
                        rules,
                        best.workload(),
                        progress,
                        failure -> failure.invariant().equals(rules.invariant()));
        Optional<Failure> shorter = Optional.ofNullable(coverage.failure()).map(trials(TRIM_BUDGET)::trim);
        proved = coverage.finished();
        return shorter;
    }
}

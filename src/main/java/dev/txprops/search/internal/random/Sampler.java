package dev.txprops.search.internal.random;

import dev.txprops.search.internal.Determinism;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Tally;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Trace;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs generated cases one at a time and keeps their tally. The suite and the command line both come through here. */
public final class Sampler {
    private static final int REPEAT_THE_FIRST = 8;
    private static final int REPEAT_ONE_IN = 100;
    private static final int PATIENCE = 10;

    private final Simulator simulator;
    private final Subject subject;
    private final Rehearsals rehearsals;
    private final Set<String> seen = new HashSet<>();
    private Tally tally = new Tally();
    private @Nullable Trace last;

    public Sampler(Simulator simulator, Subject subject) {
        this.simulator = simulator;
        this.subject = subject;
        this.rehearsals = new Rehearsals(simulator);
    }

    /**
     * Runs case number {@code index}. Some cases, and every failure, run twice, to catch what is not deterministic.
     *
     * @throws Inconclusive if the scenario has a mistake
     */
    public Optional<Failure> run(long index, Workload workload, Rules rules, Scheduler scheduler) {
        if (scheduler instanceof RandomScheduler random) {
            random.fittedTo(rules, () -> rehearsals.length(workload, rules));
        }
        Trace trace = simulator.run(workload.wiring(), rules.ignoringSeen(seen::contains), scheduler);
        trace.sometimes().forEach((condition, wasSeen) -> {
            if (wasSeen) {
                seen.add(condition);
            }
        });
        tally.add(trace);
        last = trace;
        if (trace.violation() != null || index < REPEAT_THE_FIRST || index % REPEAT_ONE_IN == 0) {
            Determinism.require(
                    trace, simulator.run(subject.reloaded(workload).wiring(), rules, new Replay(trace.schedule())));
        }
        Optional<Failure> failure = Failure.of(workload, trace);
        if (failure.isPresent() && failure.get().isEndless()) {
            requireEndless(workload, rules, trace);
        }
        return failure;
    }

    /** Long work can repeat itself just as a loop does, so a loop must also outlast a far higher limit. */
    private void requireEndless(Workload workload, Rules rules, Trace trace) {
        Trace longer = simulator.run(
                workload.wiring(), rules.withStepLimit(rules.stepLimit() * PATIENCE), new Replay(trace.schedule()));
        if (Failure.of(workload, longer).filter(Failure::isEndless).isEmpty()) {
            int steps = longer.choices().size();
            throw new Inconclusive(
                    "a run passed the step limit of %d, and ends only after %d steps. Raise the limit with withStepLimit to over %d, as faults stop at half of it."
                            .formatted(rules.stepLimit(), steps, 2 * steps));
        }
    }

    /** Starts a new tally. A {@code sometimes} that an earlier one has is not looked for again. */
    void nextTally() {
        tally = new Tally();
    }

    /** The trace of the latest {@link #run}. */
    public Trace last() {
        return Objects.requireNonNull(last);
    }

    public Tally tally() {
        return tally;
    }
}

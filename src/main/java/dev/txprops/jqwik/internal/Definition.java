package dev.txprops.jqwik.internal;

import dev.txprops.jqwik.Result;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.Search;
import dev.txprops.report.internal.Counterexample;
import dev.txprops.report.internal.CounterexampleFile;
import dev.txprops.report.internal.Finding;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.shrink.Shrinker;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitrary;
import org.jspecify.annotations.Nullable;

/**
 * All that is known about a scenario.
 *
 * @param rules their invariant is the one that the scenario is expected to break, if any
 */
public record Definition<W>(String name, Workloads<W> workloads, Rules rules, String summary, String lesson, String fix)
        implements Scenario<W>, Subject {
    public static <W> Definition<W> create(
            String name,
            Class<?> type,
            @Nullable Class<?> elementType,
            Arbitrary<W> arbitrary,
            BiConsumer<World, W> wiring) {
        Settings.require(!name.isBlank(), "a scenario needs a name that is not blank");
        Class<?> named = elementType == null ? type : elementType;
        Settings.require(
                named.getTypeParameters().length == 0,
                "a file could not say what a " + named.getSimpleName()
                        + " holds; use Scenario.ofList, or wrap it in a record");
        return new Definition<>(
                name, new Workloads<>(type, elementType, arbitrary, wiring, List.of()), Rules.DEFAULT, "", "", "");
    }

    public static Definition<?> of(Scenario<?> scenario) {
        return (Definition<?>) scenario;
    }

    public Verdict expected() {
        return rules.invariant() == null ? Verdict.HOLDS : Verdict.FALSIFIED;
    }

    public Definition<W> with(Rules rules) {
        return new Definition<>(name, workloads, rules, summary, lesson, fix);
    }

    @Override
    public Scenario<W> withFaults(Fault... faults) {
        return with(rules.withFaults(Set.copyOf(List.of(faults))));
    }

    @Override
    public Scenario<W> withMaxFaults(int faults) {
        Settings.require(faults >= 0, "the most faults in a run cannot be negative, but it is " + faults);
        return with(rules.withMaxFaults(faults));
    }

    @Override
    public Scenario<W> withStepLimit(int steps) {
        Settings.require(100 <= steps && steps <= 100_000, "the step limit must be from 100 to 100,000, not " + steps);
        return with(rules.withStepLimit(steps));
    }

    @Override
    public Scenario<W> withSmallWorkloads(List<W> small) {
        return new Definition<>(name, workloads.withSmall(small), rules, summary, lesson, fix);
    }

    @Override
    public Scenario<W> withSummary(String summary) {
        return new Definition<>(name, workloads, rules, summary, lesson, fix);
    }

    @Override
    public Scenario<W> breaking(String invariant) {
        return with(rules.checking(invariant));
    }

    @Override
    public Scenario<W> withLesson(String lesson, String fix) {
        return new Definition<>(name, workloads, rules, summary, lesson, fix);
    }

    @Override
    public Arbitrary<Run> runs() {
        return new RunArbitrary(this);
    }

    @Override
    public Result check(Search search) {
        return PlainTest.check(this, (Settings) search);
    }

    @Override
    public void replay(Path file) {
        PlainTest.replay(this, CounterexampleFile.read(file));
    }

    @Override
    public List<Workload> smallWorkloads() {
        return workloads.small();
    }

    @Override
    public List<Workload> generate(List<Long> seeds) {
        return workloads.generate(seeds);
    }

    @Override
    public Workload reloaded(Workload workload) {
        try {
            return workloads.read(workloads.write(workload));
        } catch (IllegalArgumentException failure) {
            throw new Inconclusive("a file could not hold the workload " + workload.value()
                    + ". Build it from records, lists, enums and plain values. " + failure.getMessage());
        }
    }

    /** Saves the best failure that {@code shrinker} has, and replays it in detail. */
    Finding finding(Simulator simulator, Shrinker shrinker) {
        Failure best = shrinker.best();
        return replay(
                simulator,
                Counterexample.of(
                        name,
                        best.invariant(),
                        workloads.write(best.workload()),
                        best.trace(),
                        shrinker.originalSteps(),
                        shrinker.provedShortest()));
    }

    /** Replays {@code saved} in detail, under its own invariant. */
    public Finding replay(Simulator simulator, Counterexample saved) {
        return replay(simulator, saved, rules.checking(saved.invariant()));
    }

    Finding replay(Simulator simulator, Counterexample saved, Rules rules) {
        Settings.require(
                saved.scenario().equals(name), "the counterexample is of " + saved.scenario() + ", not of " + name);
        Workload workload = workloads.read(saved.workload());
        return new Finding(
                saved,
                summary,
                lesson,
                fix,
                workload,
                rules,
                simulator.runInDetail(workload.wiring(), rules, new Replay(saved.schedule())));
    }

    @Override
    public String toString() {
        return name;
    }
}

package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Definition;
import dev.txprops.io.internal.PlainText;
import dev.txprops.jqwik.Run;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.shrink.Shrinker;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.Shrinkable;
import net.jqwik.api.ShrinkingDistance;
import org.jspecify.annotations.Nullable;

/** One case of a property, and the one Shrinkable through which jqwik's loop drives the {@link Shrinker}. */
final class GeneratedRun implements Run {
    final Definition scenario;
    final Workload workload;
    final Supplier<Scheduler> scheduler;
    /** How many smaller cases led here. */
    final int generation;

    /** Null until the case has failed. */
    @Nullable
    Shrinker shrinker;

    private final PropertyCheck property;
    private @Nullable GeneratedRun smaller;

    GeneratedRun(
            PropertyCheck property,
            Definition scenario,
            Workload workload,
            Supplier<Scheduler> scheduler,
            int generation) {
        this.property = property;
        this.scenario = scenario;
        this.workload = workload;
        this.scheduler = scheduler;
        this.generation = generation;
    }

    @Override
    public void check() {
        check(scenario.bounds());
    }

    @Override
    public void check(String invariant) {
        check(scenario.bounds().checking(invariant));
    }

    private void check(Rules rules) {
        Optional<Failure> failure = property.run(this, rules);
        if (failure.isPresent()) {
            throw new AssertionError(
                    scenario.name() + " breaks \"" + failure.get().invariant() + "\"");
        }
    }

    Shrinkable<Run> shrinkable() {
        return new Shrinkable<>() {
            @Override
            public Run value() {
                return GeneratedRun.this;
            }

            @Override
            public Stream<Shrinkable<Run>> shrink() {
                return Stream.ofNullable(smaller()).map(GeneratedRun::shrinkable);
            }

            /** The shrinker has already compared the sizes. */
            @Override
            public ShrinkingDistance distance() {
                return ShrinkingDistance.of(Integer.MAX_VALUE - (long) generation);
            }
        };
    }

    private @Nullable GeneratedRun smaller() {
        Shrinker shared = shrinker;
        if (smaller == null && shared != null) {
            shared.next().ifPresent(failure -> {
                smaller = new GeneratedRun(
                        property,
                        scenario,
                        failure.workload(),
                        () -> new Replay(failure.trace().schedule()),
                        generation + 1);
                smaller.shrinker = shared;
            });
        }
        return smaller;
    }

    @Override
    public String toString() {
        return PlainText.line((scenario.name() + " " + workload.value()).strip());
    }
}

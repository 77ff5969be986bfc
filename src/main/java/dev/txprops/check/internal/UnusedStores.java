package dev.txprops.check.internal;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Subject;
import dev.txprops.search.internal.Tally;
import dev.txprops.search.internal.Workload;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Contact;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/** If the code talks to another server, an invariant fails only because it reads a store that nobody wrote. */
final class UnusedStores {
    private static final List<Long> RUNS = LongStream.range(0, 100).boxed().toList();

    private UnusedStores() {}

    /** The failing run may have ended before its first command, so others get a chance to send one. */
    static void ruleOut(Simulator simulator, Subject scenario, Failure failure, Tally tally) {
        for (String condition : failure.trace().sometimes().keySet()) {
            if (Contact.isNamed(condition)
                    && !saw(failure.trace().sometimes(), condition)
                    && !saw(tally.sometimes(), condition)
                    && !otherRunsSee(simulator, scenario, condition)) {
                throw new Inconclusive(
                        "a run broke \"%s\", but \"%s\" was never seen".formatted(failure.invariant(), condition));
            }
        }
    }

    private static boolean otherRunsSee(Simulator simulator, Subject scenario, String condition) {
        List<Workload> workloads = scenario.generate(RUNS, RUNS);
        return RUNS.stream()
                .map(run -> simulator.run(
                        workloads.get(run.intValue()).wiring(), scenario.rules(), new RandomScheduler(run)))
                .anyMatch(trace -> saw(trace.sometimes(), condition));
    }

    private static boolean saw(Map<String, Boolean> conditions, String condition) {
        return conditions.getOrDefault(condition, false);
    }
}

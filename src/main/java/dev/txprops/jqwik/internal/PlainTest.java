package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.check.internal.Verdict;
import dev.txprops.jqwik.Result;
import dev.txprops.report.internal.Story;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Tally;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Trace;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks and replays from a test that is not a jqwik property. */
final class PlainTest {
    private PlainTest() {}

    static Result check(Definition scenario, Settings settings) {
        Optional<Counterexample> requested =
                TestCase.requested().filter(saved -> saved.scenario().equals(scenario.name()));
        if (requested.isPresent()) {
            Tally tally = new Tally();
            tally.add(replay(
                    scenario,
                    requested.get(),
                    scenario.bounds().checking(requested.get().invariant())));
            return new CheckResult(new Checked(scenario, tally, List.of(), null, null, 0));
        }
        TestCase test = caller();
        Checked checked = Checker.check(scenario, settings, Progress.SILENT, test.lastFailure(scenario));
        if (checked.verdict() == Verdict.INCONCLUSIVE) {
            throw new Inconclusive(checked.toString());
        }
        if (!checked.isAsExpected()) {
            throw checked.finding() == null
                    ? new AssertionError(checked.toString())
                    : test.failed(scenario, checked.finding());
        }
        test.passed(scenario);
        if (!checked.notes().isEmpty()) {
            System.out.println(checked);
        }
        return new CheckResult(checked);
    }

    static void replay(Definition scenario, Counterexample saved) {
        replay(scenario, saved, scenario.bounds());
    }

    private static Trace replay(Definition scenario, Counterexample saved, Rules rules) {
        try (Simulator simulator = new Simulator()) {
            Finding finding = scenario.replay(simulator, saved, rules);
            if (finding.trace().violation() != null) {
                throw TestCase.told(Story.of(finding));
            }
            return finding.trace();
        }
    }

    /** The outermost method before the test framework's reflective call. */
    private static TestCase caller() {
        List<StackTraceElement> frames = Stream.of(new Throwable().getStackTrace())
                .takeWhile(frame -> !frame.getClassName().startsWith("jdk.internal.reflect.")
                        && !frame.getClassName().startsWith("java.lang.reflect."))
                .toList();
        StackTraceElement test = frames.get(frames.size() - 1);
        return TestCase.of(test.getClassName(), test.getMethodName());
    }
}

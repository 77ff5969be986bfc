package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.io.internal.PlainText;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.report.internal.Reports;
import dev.txprops.report.internal.Story;
import dev.txprops.search.internal.Size;
import dev.txprops.sim.Inconclusive;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import net.jqwik.api.AfterFailureMode;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyAttributes;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import org.jspecify.annotations.Nullable;

/** Sets jqwik up for a property that takes a {@link Run}, and turns its outcome into a verdict. Other properties pass through. */
public final class PropertyHook implements AroundPropertyHook {
    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        boolean takesARun = List.of(context.targetMethod().getParameterTypes()).contains(Run.class);
        Falsified expected = context.findAnnotation(Falsified.class).orElse(null);
        TestCase test = TestCase.of(
                context.containerClass().getName(), context.targetMethod().getName());
        try (PropertyCheck check =
                new PropertyCheck(test, takesARun ? TestCase.requested().orElse(null) : null)) {
            if (takesARun) {
                configure(context.attributes(), check.requested != null, expected != null);
            }
            PropertyExecutionResult result = property.execute();
            if (check.replayed != null && check.replayed.trace().violation() != null) {
                return result.mapToFailed(TestCase.told(Story.of(check.replayed)));
            }
            if (check.requested != null || (check.checkers.isEmpty() && expected == null)) {
                return result;
            }
            return result.status() == PropertyExecutionResult.Status.SUCCESSFUL
                    ? survived(check, expected, result)
                    : failed(check, expected, result);
        }
    }

    private static void configure(PropertyAttributes attributes, boolean justOneCase, boolean expectedToFail) {
        // Bounded shrinking stops by the clock, and then carries on in another thread. Ours has a budget of runs.
        if (justOneCase || !attributes.shrinking().equals(Optional.of(ShrinkingMode.OFF))) {
            attributes.setShrinking(justOneCase ? ShrinkingMode.OFF : ShrinkingMode.FULL);
        }
        // jqwik cannot rebuild a shrunk run from its seed, so the saved counterexample goes first instead.
        attributes.setAfterFailure(AfterFailureMode.RANDOM_SEED);
        if (justOneCase) {
            attributes.setTries(1);
        } else if (expectedToFail && attributes.tries().isEmpty()) {
            attributes.setTries(Settings.TRIES_TO_BREAK);
        }
    }

    private static PropertyExecutionResult survived(
            PropertyCheck check, @Nullable Falsified expected, PropertyExecutionResult result) {
        if (expected != null) {
            return result.mapToFailed("\"" + expected.invariant() + "\" should break, but it held in "
                    + PlainText.count(result.countChecks(), "run"));
        }
        for (Checker checker : check.checkers.values()) {
            Checked checked = checker.survived();
            check.test.passed(checked.scenario());
            checked.tally()
                    .remarks()
                    .forEach(remark ->
                            System.out.println(PlainText.paragraph("Note: ", checked.scenario() + ": " + remark)));
            if (checked.doubt() != null) {
                return result.mapToFailed(new Inconclusive(checked.scenario() + ": " + checked.doubt()));
            }
        }
        return result;
    }

    private static PropertyExecutionResult failed(
            PropertyCheck check, @Nullable Falsified expected, PropertyExecutionResult result) {
        GeneratedRun run = check.failed;
        if (run == null
                || run.shrinker == null
                || result.throwable().filter(AssertionError.class::isInstance).isEmpty()) {
            return result;
        }
        Finding finding = Objects.requireNonNull(
                check.checker(run.scenario).falsified(run.shrinker).finding());
        if (expected == null || !expected.invariant().equals(finding.saved().invariant())) {
            return result.mapToFailed(check.test.failed(run.scenario, finding));
        }
        Size size = finding.size();
        if (size.steps() > expected.steps()
                || size.faults() > expected.faults()
                || size.switches() > expected.switches()) {
            return result.mapToFailed(
                    TestCase.told("The counterexample is larger than @Falsified allows.\n\n" + Story.of(finding)));
        }
        check.test.passed(run.scenario);
        Path file = Reports.save(Reports.defaultFolder(), finding);
        System.out.println(PlainText.paragraph("", run.scenario + " is falsified as expected: " + Story.counts(size))
                + "\n" + Reports.saved(file));
        return result.mapToSuccessful();
    }
}

package dev.txprops.check.internal;

import dev.txprops.search.internal.Size;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.List;

/**
 * A counterexample, replayed in detail on today's code: all that a story or a page is made from.
 *
 * @param lesson what the bug teaches; empty if the scenario does not say
 * @param fix how to mend it; likewise
 * @param rules what the replay ran under
 */
public record Finding(
        Counterexample saved, String summary, String lesson, String fix, Workload workload, Rules rules, Trace trace) {
    /** Whether the saved invariant broke again. */
    public boolean recurs() {
        Violation violation = trace.violation();
        return violation != null && violation.invariant().equals(saved.invariant());
    }

    public Size size() {
        return Size.of(trace.choices());
    }

    /** The number of the first step that differs from the file; 0 if none does. */
    public int departure() {
        List<Step> steps = trace.steps();
        List<Choice> taken = trace.schedule().stream()
                .filter(choice -> choice.move().isStep())
                .toList();
        List<Counterexample.SavedChoice> planned = saved.steps();
        for (int i = 0; i < planned.size(); i++) {
            Counterexample.SavedChoice expected = planned.get(i);
            if (i >= taken.size()
                    || !taken.get(i).equals(expected.choice())
                    || !(expected.step().isEmpty() || (i < steps.size() && expected.agreesWith(steps.get(i))))) {
                return i + 1;
            }
        }
        return taken.size() > planned.size() ? planned.size() + 1 : 0;
    }

    /** A proof is about the code that it was made on. */
    public boolean provedShortest() {
        return saved.provedShortest() && recurs() && departure() == 0;
    }
}

package dev.txprops.report.internal;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.Finding;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Replay;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A place in a run that can be changed. Every change runs the scenario again from its start. */
final class Exploration {
    private final Simulator simulator;
    private final Finding original;
    private Finding run;
    private int position;

    Exploration(Simulator simulator, Finding original) {
        this.simulator = simulator;
        this.original = original;
        this.run = original;
    }

    /** The whole run, also beyond the present step. */
    Finding run() {
        return run;
    }

    /** How many steps have been taken. */
    int position() {
        return position;
    }

    int length() {
        return run.trace().choices().size();
    }

    boolean isChanged() {
        return !run.trace().schedule().equals(original.trace().schedule());
    }

    /** The choice that this run makes next. */
    Choice planned() {
        return position < length() ? run.trace().choices().get(position) : Choice.FINISH;
    }

    void goTo(int step) {
        if (step < 0 || step > length()) {
            throw new IllegalArgumentException("there is no step " + step + "; this run has steps 0 to " + length());
        }
        position = step;
    }

    void reset() {
        run = original;
        position = 0;
    }

    /** What could happen next; nothing once an {@code always} has broken. */
    List<Trace.Option> options() {
        Iterator<Choice> taken = taken().iterator();
        return simulator
                .runInDetail(run.workload().wiring(), run.rules(), enabled -> taken.hasNext() ? taken.next() : null)
                .options();
    }

    /** Takes one of the {@link #options}. Unless it was planned, the default schedule follows it, with no more faults. */
    void choose(Choice choice) {
        if (!choice.equals(planned())) {
            List<Choice> choices = new ArrayList<>(taken());
            choices.add(choice);
            Trace trace = simulator.runInDetail(run.workload().wiring(), run.rules(), new Replay(choices));
            Counterexample saved = Counterexample.of(
                    run.saved().scenario(), run.saved().invariant(), run.saved().workload(), trace, 0, false);
            run = new Finding(saved, run.summary(), run.lesson(), run.fix(), run.workload(), run.rules(), trace);
        }
        position = Math.min(position + 1, length());
    }

    private List<Choice> taken() {
        return run.trace().choices().subList(0, position);
    }
}

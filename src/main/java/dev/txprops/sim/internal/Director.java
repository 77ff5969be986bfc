package dev.txprops.sim.internal;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Footprint;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Between steps: checks the invariants, lists what could happen next, and carries out the scheduler's pick. */
final class Director {
    /** The default schedule moves on after this many steps of one actor, so that a spinning one starves nobody. */
    private static final int LONGEST_STREAK = 40;

    private final Engine engine;
    private final Scheduler scheduler;
    private final Recording trace;
    private final List<Choice> risks = new ArrayList<>();
    private @Nullable Task lastStrand;
    private int streak;
    private int faults;
    private int lastTimer;
    private int lastDeviation;
    private int lastEnabled;

    Director(Engine engine, Scheduler scheduler) {
        this.engine = engine;
        this.scheduler = scheduler;
        this.trace = engine.trace;
    }

    /** Ends the current step and begins the next. Returns false if the run is over. */
    boolean advance() {
        closeStep();
        if (trace.violation != null) {
            return false;
        }
        int steps = trace.entries.size();
        if (steps >= engine.rules.stepLimit()) {
            endlessRun();
            return false;
        }
        boolean draining = steps >= engine.rules.stepLimit() / 2;
        List<Choice> enabled = enabled(draining);
        Choice choice = draining ? enabled.get(0) : scheduler.pick(enabled);
        if (choice == null) {
            recordOptions(enabled);
            return false;
        }
        if (choice.move() == Move.FINISH) {
            finish();
            return false;
        }
        if (!choice.equals(enabled.get(0))) {
            lastDeviation = steps + 1;
        }
        take(choice);
        return true;
    }

    private void closeStep() {
        if (!trace.entries.isEmpty()) {
            scheduler.took(new Footprint(engine.reads, engine.writes));
        }
        engine.observing = true;
        if (engine.detailed) {
            State state = Inspectable.stateOf(engine.inspectables);
            if (trace.entries.isEmpty()) {
                trace.start = state;
            } else {
                trace.entries.get(trace.entries.size() - 1).state = state;
            }
        }
        if (trace.violation == null) {
            trace.violation = engine.invariants.afterStep(engine.changes);
        }
    }

    private List<Choice> enabled(boolean draining) {
        List<Choice> enabled = new ArrayList<>(lastEnabled + 2);
        risks.clear();
        boolean mayFail = !draining && faults < engine.rules.maxFaults();
        Task preferred = null;
        int preferredAt = 0;
        int bestRank = Integer.MAX_VALUE;
        boolean onlyStragglers = true;
        for (Task task : engine.tasks) {
            Operation operation = task.pending;
            if (operation != null && operation.possible.getAsBoolean()) {
                enabled.add(task.step);
                onlyStragglers &= task.straggling;
                if (rank(task) < bestRank) {
                    bestRank = rank(task);
                    preferred = task;
                    preferredAt = enabled.size() - 1;
                }
                for (int i = 0; mayFail && i < operation.faults.size(); i++) {
                    risks.add(operation.risk(task, i));
                }
            }
        }
        // Real time passes under a spinning actor, so a fair schedule lets it.
        boolean timeIsDue = draining && trace.entries.size() - lastTimer > 2 * LONGEST_STREAK;
        if (preferred == null || (timeIsDue && engine.timers.any())) {
            enabled.add(0, engine.timers.any() ? Choice.TIMER : Choice.FINISH);
        } else {
            enabled.add(0, enabled.remove(preferredAt));
        }
        if (preferred != null && onlyStragglers && !draining && engine.timers.any()) {
            enabled.add(Choice.TIMER);
        }
        if (mayFail) {
            enabled.addAll(risks);
            for (SimNode node : engine.nodes) {
                if (node.mayCrash()) {
                    enabled.add(new Choice(node.name(), Move.CRASH));
                }
            }
            if (!onlyStragglers) {
                engine.timers.addPauses(enabled);
            }
        }
        lastEnabled = enabled.size();
        return enabled;
    }

    private int rank(Task task) {
        return task.strand == lastStrand && streak < LONGEST_STREAK ? -1 : task.strand.lastStep;
    }

    private void take(Choice choice) {
        engine.observing = false;
        engine.reads = engine.writes = engine.changes = 0;
        trace.schedule.add(choice);
        trace.entries.add(entry(choice));
        faults += choice.isFault() ? 1 : 0;
        switch (choice.move()) {
            case CRASH -> node(choice).crash();
            case TIMER, PAUSE -> {
                lastTimer = trace.entries.size();
                engine.changed(Footprint.EVERYTHING);
                engine.timers.advanceTo(engine.timers.timer(choice));
            }
            default -> {
                Task task = task(choice);
                streak = task.strand == lastStrand ? streak + 1 : 1;
                lastStrand = task.strand;
                task.strand.lastStep = trace.entries.size();
                task.chosen = choice.move();
                task.straggling = false;
                task.node.active = true;
                engine.wake(task);
            }
        }
    }

    private Entry entry(Choice choice) {
        return switch (choice.move()) {
            case FINISH -> new Entry(choice, "", new Operation(Step.Kind.TIME, "", () -> "the run ends"));
            case CRASH ->
                new Entry(choice, choice.actor(), new Operation(Step.Kind.CRASH, "", () -> "crashes and restarts"));
            case TIMER, PAUSE -> {
                String text = engine.timers.describe(engine.timers.timer(choice));
                yield new Entry(choice, "", new Operation(Step.Kind.TIME, "", () -> text));
            }
            default -> {
                Task task = task(choice);
                yield new Entry(choice, task.lane, Objects.requireNonNull(task.pending));
            }
        };
    }

    private void recordOptions(List<Choice> enabled) {
        if (engine.detailed) {
            enabled.forEach(choice -> trace.options.add(
                    new Trace.Option(choice, entry(choice).toStep().summary())));
        }
    }

    private void finish() {
        if (trace.entries.size() > engine.rules.stepLimit() / 2) {
            trace.remarks.add(
                    "A run went past step %d, half the step limit, after which no fault strikes and the schedule is fixed. To search all of it, raise the limit with withStepLimit."
                            .formatted(engine.rules.stepLimit() / 2));
        }
        List<String> waits = new ArrayList<>();
        for (Task task : engine.tasks) {
            Supplier<String> obstacle = task.pending == null ? task.waitsFor : task.pending.obstacle;
            if (obstacle != null) {
                String onBehalf = task.strand == task ? "" : ", serving " + task.strand.lane + ",";
                waits.add("deadlock: " + task.lane + onBehalf + " waits for " + obstacle.get());
            }
        }
        trace.violation = waits.isEmpty() ? engine.invariants.atTheEnd() : engine.invariants.neverEnding(waits, 0);
    }

    private void endlessRun() {
        int loopLength = EndlessLoop.keepOneTurn(trace.entries);
        if (loopLength == 0) {
            throw new Inconclusive(
                    "a run passed the step limit of %d without ending or repeating itself. Its last step was \"%s\". If the work is really that long, raise the limit with withStepLimit to twice the longest run, as faults stop at half of it."
                            .formatted(
                                    engine.rules.stepLimit(),
                                    trace.entries
                                            .get(trace.entries.size() - 1)
                                            .toStep()
                                            .summary()));
        }
        trace.schedule
                .subList(Math.max(lastDeviation, trace.entries.size()), trace.schedule.size())
                .clear();
        trace.violation = engine.invariants.neverEnding(
                List.of("endless retrying, with no more faults and a fair schedule"), loopLength);
    }

    private Task task(Choice choice) {
        int hash = choice.actor().hashCode();
        for (Task task : engine.tasks) {
            // Names are much alike, and comparing their hashes is far cheaper.
            if (task.name.hashCode() == hash && task.name.equals(choice.actor())) {
                return task;
            }
        }
        throw new IllegalArgumentException("not enabled: " + choice);
    }

    private SimNode node(Choice choice) {
        return engine.nodes.stream()
                .filter(node -> node.name().equals(choice.actor()))
                .findFirst()
                .orElseThrow();
    }
}

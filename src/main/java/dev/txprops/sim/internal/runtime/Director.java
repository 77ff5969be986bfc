package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.fiber.Fiber;
import dev.txprops.sim.internal.fiber.Stuck;
import dev.txprops.sim.internal.model.Choice;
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
public final class Director {
    /** The default schedule moves on after this many steps of one actor, so that a spinning one starves nobody. */
    private static final int LONGEST_STREAK = 40;

    private final Engine engine;
    private final Scheduler scheduler;
    private final Recording trace;
    private final List<Choice> risks = new ArrayList<>();
    private @Nullable Task running;
    private @Nullable Task lastStrand;
    private int streak;
    private int faults;
    private int lastTimer;
    private int lastDeviation;
    private int lastEnabled;

    public Director(Engine engine, Scheduler scheduler) {
        this.engine = engine;
        this.scheduler = scheduler;
        this.trace = engine.trace;
    }

    /**
     * Runs the world that has been wired.
     *
     * @throws Inconclusive if the scenario has a mistake
     */
    public Trace run() {
        if (engine.tasks.isEmpty()) {
            throw new Inconclusive("the scenario has no actors, so nothing would run; add one with World.actor");
        }
        engine.invariants().requireSome();
        engine.beginRun();
        try {
            engine.fibers.runAll(this::next);
        } catch (Stuck stuck) {
            throw new Inconclusive(
                    "%s is %s outside the simulator, so no other actor can run. Wait with Node.lock, Node.await or World.clock, and hold no JDK lock across a step.\n%s"
                            .formatted(
                                    running == null ? "an invariant" : running.name(),
                                    stuck.getMessage(),
                                    String.join("\n", Frames.whereabouts(stuck.getStackTrace()))));
        }
        RuntimeException mistake = engine.firstMistake();
        if (mistake != null) {
            throw mistake;
        }
        return trace;
    }

    /** Returns who runs next, taking steps as needed; null once the run is over and every task has unwound. */
    private @Nullable Fiber next() {
        while ((running = engine.nextReady()) == null && !engine.isOver()) {
            try {
                if (engine.firstMistake() == null && engine.observe(this::advance)) {
                    continue;
                }
            } catch (RuntimeException failure) {
                engine.giveUp(failure);
            } catch (Error failure) {
                engine.giveUp(new IllegalStateException(failure));
            }
            engine.endRun();
        }
        return running == null ? null : running.fiber();
    }

    /** Ends the current step and begins the next. Returns false if the run is over. */
    private boolean advance() {
        closeStep();
        if (trace.violation != null) {
            return false;
        }
        int steps = trace.entries.size();
        if (steps >= engine.rules().stepLimit()) {
            endlessRun();
            return false;
        }
        boolean draining = steps >= engine.rules().stepLimit() / 2;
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
            scheduler.took(engine.accesses.footprint());
        }

        if (engine.isDetailed()) {
            State state = Inspectable.stateOf(engine.inspectables);
            if (trace.entries.isEmpty()) {
                trace.start = state;
            } else {
                trace.entries.get(trace.entries.size() - 1).state = state;
            }
        }
        if (trace.violation == null) {
            trace.violation = engine.invariants().afterStep(engine.accesses.changes);
        }
    }

    private List<Choice> enabled(boolean draining) {
        List<Choice> enabled = new ArrayList<>(lastEnabled + 2);
        risks.clear();
        boolean mayFail = !draining && faults < engine.rules().maxFaults();
        Task preferred = null;
        int preferredAt = 0;
        int bestRank = Integer.MAX_VALUE;
        boolean onlyStragglers = true;
        for (Task task : engine.tasks) {
            Operation operation = task.offer();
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
        if (preferred == null || (timeIsDue && engine.timers().any())) {
            enabled.add(0, engine.timers().any() ? Choice.TIMER : Choice.FINISH);
        } else {
            enabled.add(0, enabled.remove(preferredAt));
        }
        if (preferred != null && onlyStragglers && !draining && engine.timers().any()) {
            enabled.add(Choice.TIMER);
        }
        if (mayFail) {
            enabled.addAll(risks);
            engine.events.forEach(source -> source.offerFaults(enabled));
            if (!onlyStragglers) {
                engine.timers().addPauses(enabled);
            }
        }
        lastEnabled = enabled.size();
        return enabled;
    }

    private int rank(Task task) {
        return task.strand() == lastStrand && streak < LONGEST_STREAK ? -1 : task.strand().lastStep;
    }

    private void take(Choice choice) {
        engine.accesses.beginStep();
        trace.schedule.add(choice);
        trace.entries.add(entry(choice));
        faults += choice.isFault() ? 1 : 0;
        Events.Event event = event(choice);
        if (event != null) {
            event.action().run();
            return;
        }
        Task task = task(choice);
        streak = task.strand() == lastStrand ? streak + 1 : 1;
        lastStrand = task.strand();
        task.strand().lastStep = trace.entries.size();
        task.chosen = choice.move();
        task.straggling = false;
        task.host().activate();
        engine.wake(task);
    }

    private Entry entry(Choice choice) {
        Events.Event event = event(choice);
        if (event != null) {
            return new Entry(choice, event.lane(), new Operation(event.kind(), "", event::text));
        }
        Task task = task(choice);
        return new Entry(choice, task.lane(), Objects.requireNonNull(task.offer()));
    }

    /** Null for a step that a task takes. */
    private Events.@Nullable Event event(Choice choice) {
        return switch (choice.move()) {
            case STEP -> null;
            case FINISH -> new Events.Event("", Step.Kind.TIME, "the run ends", () -> {});
            case TIMER, PAUSE ->
                new Events.Event(
                        "",
                        Step.Kind.TIME,
                        engine.timers().describe(engine.timers().timer(choice)),
                        () -> {
                            lastTimer = trace.entries.size();
                            engine.accesses.changeEverything();
                            engine.timers().advanceTo(engine.timers().timer(choice));
                        });
            default ->
                engine.events.stream()
                        .map(source -> source.event(choice))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
        };
    }

    private void recordOptions(List<Choice> enabled) {
        if (engine.isDetailed()) {
            enabled.forEach(choice -> trace.options.add(
                    new Trace.Option(choice, entry(choice).toStep().summary())));
        }
    }

    private void finish() {
        if (trace.entries.size() > engine.rules().stepLimit() / 2) {
            trace.remarks.add(
                    "A run went past step %d, half the step limit, after which no fault strikes and the schedule is fixed. To search all of it, raise the limit with withStepLimit."
                            .formatted(engine.rules().stepLimit() / 2));
        }
        List<String> waits = new ArrayList<>();
        for (Task task : engine.tasks) {
            Supplier<String> obstacle = task.obstacle();
            if (obstacle != null) {
                String onBehalf = task.strand() == task
                        ? ""
                        : ", serving " + task.strand().lane() + ",";
                waits.add("deadlock: " + task.lane() + onBehalf + " waits for " + obstacle.get());
            }
        }
        trace.violation = waits.isEmpty()
                ? engine.invariants().atTheEnd()
                : engine.invariants().neverEnding(waits, 0);
    }

    private void endlessRun() {
        int loopLength = EndlessLoop.keepOneTurn(trace.entries);
        if (loopLength == 0) {
            throw new Inconclusive(
                    "a run passed the step limit of %d without ending or repeating itself. Its last step was \"%s\". If the work is really that long, raise the limit with withStepLimit to twice the longest run, as faults stop at half of it."
                            .formatted(
                                    engine.rules().stepLimit(),
                                    trace.entries
                                            .get(trace.entries.size() - 1)
                                            .toStep()
                                            .summary()));
        }
        trace.schedule
                .subList(Math.max(lastDeviation, trace.entries.size()), trace.schedule.size())
                .clear();
        trace.violation = engine.invariants()
                .neverEnding(List.of("endless retrying, with no more faults and a fair schedule"), loopLength);
    }

    private Task task(Choice choice) {
        int hash = choice.actor().hashCode();
        for (Task task : engine.tasks) {
            // Names are much alike, and comparing their hashes is far cheaper.
            if (task.name().hashCode() == hash && task.name().equals(choice.actor())) {
                return task;
            }
        }
        throw new IllegalArgumentException("not enabled: " + choice);
    }
}

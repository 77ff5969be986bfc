package dev.txprops.sim.internal;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run, as its tasks see it: they offer steps, suspend and wake each other, and the {@link Director} picks. */
final class Engine {
    /** A killed task that tries this many more operations is catching {@link Killed} in a loop. */
    private static final int MOST_KILLS = 200;

    final Rules rules;
    final boolean detailed;
    final Recording trace = new Recording();
    final Baton baton;
    final Timers timers = new Timers();
    final Invariants invariants = new Invariants(this);
    final Escapes escapes = new Escapes(this);
    final List<SimNode> nodes = new ArrayList<>();
    final List<Task> tasks = new ArrayList<>();
    final List<Inspectable> inspectables = new ArrayList<>();

    /** What the current step, or the invariant being checked, has touched. */
    long reads;

    long writes;

    /** The stores and histories whose committed content the current step changed. */
    long changes;

    /** Whether the code that runs now is an invariant or a condition, which may only look. */
    boolean observing;

    /** Hears of a foreign thread, which may well turn up after this run has ended. */
    Consumer<Inconclusive> onTrespass = mistake -> {};

    private final Thread wiringThread = Thread.currentThread();
    private final Deque<Task> ready = new ArrayDeque<>();
    private final Director director;
    private int resources;
    private boolean started;
    private boolean over;
    private volatile @Nullable RuntimeException mistake;

    Engine(Rules rules, Scheduler scheduler, boolean detailed, Deque<Carrier> idle) {
        this.rules = rules;
        this.detailed = detailed;
        this.baton = new Baton(this, idle);
        this.director = new Director(this, scheduler);
    }

    Trace run() {
        if (tasks.isEmpty()) {
            throw new Inconclusive("the scenario has no actors, so nothing would run; add one with World.actor");
        }
        invariants.requireSome();
        started = true;
        baton.runAll();
        RuntimeException found = mistake;
        if (found != null) {
            throw found;
        }
        return trace;
    }

    /** Returns the footprint bit of a new node or store. */
    long newResource() {
        requireWiring();
        return 1L << resources++;
    }

    void requireWiring() {
        if (started) {
            throw mistake("nodes, stores, actors and invariants can be added only while wiring, not during the run");
        }
    }

    /** Records that there can be no verdict, even if the user's code swallows the exception returned. */
    Inconclusive mistake(String reason) {
        Inconclusive inconclusive = new Inconclusive(reason);
        giveUp(inconclusive);
        return inconclusive;
    }

    void giveUp(RuntimeException reason) {
        if (mistake == null) {
            mistake = reason;
        }
    }

    /** The task that is running; null while wiring or observing, when stores act at once and take no step. */
    @Nullable
    Task task() {
        Thread thread = Thread.currentThread();
        Task task = thread instanceof Carrier carrier && carrier.engine == this ? carrier.task : null;
        if (task == null && thread != wiringThread) {
            throw trespass(thread);
        }
        if (task == null || observing) {
            return null;
        }
        throwIfKilled(task);
        return task;
    }

    /** Whether the code that runs now belongs to a life that has ended. */
    boolean isUnwinding() {
        return !observing
                && Thread.currentThread() instanceof Carrier carrier
                && carrier.task != null
                && carrier.task.killed;
    }

    private Inconclusive trespass(Thread thread) {
        if (thread instanceof Carrier carrier && carrier.engine != null) {
            return carrier.engine.mistake(
                    "a store or service of another run was used. The wiring must keep nothing from one run to the next, in a static field or elsewhere.");
        }
        Inconclusive mistake = mistake(
                "a store or service was used from thread \"%s\", which the simulator does not own. Make that work an actor or a Node.background pass.\n%s"
                        .formatted(thread.getName(), String.join("\n", Frames.usersLines(thread.getStackTrace()))));
        onTrespass.accept(mistake);
        return mistake;
    }

    /** As {@link #task}, for what only an actor may do. */
    Task actor(String deed) {
        Task task = task();
        if (task == null) {
            throw mistake(
                    observing
                            ? "an invariant must only read, but one tried to " + deed
                            : "only an actor can " + deed + ", not the wiring");
        }
        return task;
    }

    /** Offers a step and returns once the scheduler has picked it, or one of its faults. */
    Move step(Task task, Operation operation) {
        if (detailed) {
            operation.origin = Frames.origin();
        }
        task.pending = operation;
        baton.pause(task);
        throwIfKilled(task);
        return task.chosen;
    }

    /** Returns after {@link #wake}. A task that waits for nothing in particular is idle, and may wait for ever. */
    void suspend(Task task, @Nullable Supplier<String> waitsFor) {
        task.waitsFor = waitsFor;
        baton.pause(task);
        throwIfKilled(task);
    }

    /** Lets a task run on to its next step, as part of the current one. */
    void wake(Task task) {
        task.pending = null;
        task.waitsFor = null;
        if (!task.ended && !ready.contains(task)) {
            ready.add(task);
        }
    }

    void start(Task task) {
        tasks.add(task);
        ready.add(task);
    }

    void kill(Task task) {
        task.killed = true;
        if (task.carrier == null) {
            tasks.remove(task);
            ready.remove(task);
        } else {
            wake(task);
        }
    }

    /** Gives the current step its result. */
    void result(String result) {
        result(() -> result);
    }

    void result(Supplier<String> result) {
        trace.entries.get(trace.entries.size() - 1).result(result);
    }

    void note(Supplier<String> note) {
        if (!trace.entries.isEmpty() && !over) {
            trace.entries.get(trace.entries.size() - 1).note(note);
        }
    }

    void changed(long resource) {
        writes |= resource;
        changes |= resource;
    }

    /** Runs a task's body on its carrier. */
    void execute(Task task) {
        Throwable thrown = null;
        try {
            task.body.run();
        } catch (Throwable escaped) {
            thrown = escaped;
        }
        if (baton.abandoned()) {
            return;
        }
        tasks.remove(task);
        task.ended = true;
        if (task.killed) {
            requireUnwinding(task, thrown);
        } else if (thrown != null) {
            escapes.judge(task, thrown);
        }
    }

    /** Returns the task to run next, taking steps as needed; null once the run is over and every task has unwound. */
    @Nullable
    Task next() {
        while (ready.isEmpty() && !over) {
            try {
                over = mistake != null || !director.advance();
            } catch (RuntimeException failure) {
                giveUp(failure);
                over = true;
            } catch (Error failure) {
                giveUp(new IllegalStateException(failure));
                over = true;
            }
            if (over) {
                observing = false;
                List.copyOf(tasks).forEach(this::kill);
            }
        }
        Task task = ready.poll();
        if (task != null) {
            writes |= task.node.memory;
        }
        return task;
    }

    /** Called when the user's code comes back to the simulator, with what it threw. */
    void requireAlive(Task task, @Nullable Throwable thrown) {
        if (task.killed) {
            requireUnwinding(task, thrown);
        }
        throwIfKilled(task);
    }

    private void requireUnwinding(Task killed, @Nullable Throwable thrown) {
        if (!over && (thrown == null || Frames.causes(thrown).stream().noneMatch(Killed.class::isInstance))) {
            swallowedCrash(killed);
        }
    }

    private void throwIfKilled(Task task) {
        if (baton.abandoned()) {
            throw new Killed();
        }
        if (task.killed) {
            if (++task.killsThrown > MOST_KILLS) {
                swallowedCrash(task);
                tasks.remove(task);
                task.ended = true;
                baton.strand();
            }
            throw new Killed();
        }
    }

    private void swallowedCrash(Task task) {
        giveUp(
                new Inconclusive(
                        task.name
                                + " caught the Error that ends an actor in a crash, and carried on. No real process can. Catch Exception, not Throwable or Error, or rethrow."));
    }
}

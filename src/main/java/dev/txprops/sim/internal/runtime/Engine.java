package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.fiber.Fibers;
import dev.txprops.sim.internal.fiber.Kept;
import dev.txprops.sim.internal.fiber.Killed;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run, as its tasks see it: they offer steps, and suspend and wake each other. The {@link Director} picks. */
public final class Engine {
    /** A killed task that tries this many more operations is catching {@link Killed} in a loop. */
    private static final int MOST_KILLS = 200;

    /** What a thread does. The one that wires the world has no task. */
    private record Running(Engine engine, @Nullable Task task) {}

    private static final ThreadLocal<@Nullable Running> RUNNING = new Kept<>();

    final Recording trace = new Recording();
    final Accesses accesses;
    final List<Task> tasks = new ArrayList<>();
    final List<Events> events = new ArrayList<>();
    final List<Inspectable> inspectables = new ArrayList<>();

    final Scheduler scheduler;

    private final Rules rules;
    private final boolean detailed;
    private final Consumer<Inconclusive> onTrespass;
    private final Timers timers;
    private final Names names = new Names();
    private final Starts starts;
    private final Invariants invariants = new Invariants(this);
    private final EscapedExceptions exceptions = new EscapedExceptions(this);

    private final Map<Object, Object> attachments = new HashMap<>();
    private final Deque<Task> ready = new ArrayDeque<>();
    private @Nullable Fibers fibers;
    private @Nullable Function<@Nullable Object[], @Nullable Object> interceptor;
    private boolean observing;
    private boolean started;
    private boolean over;
    private volatile @Nullable RuntimeException mistake;

    /** {@code onTrespass} hears of a foreign thread, which may well turn up after this run has ended. */
    public Engine(Rules rules, Scheduler scheduler, boolean detailed, Consumer<Inconclusive> onTrespass) {
        this.rules = rules;
        this.scheduler = scheduler;
        this.accesses = new Accesses(new Fingerprint(scheduler.merging()));
        this.timers = new Timers(this);
        this.starts = new Starts(accesses, trace.sensitiveStarts);
        this.detailed = detailed;

        this.onTrespass = onTrespass;
    }

    /** The run that this thread works for, as an actor, an invariant or the wiring; null on any other thread. */
    public static @Nullable Engine current() {
        Running running = RUNNING.get();
        return running == null ? null : running.engine;
    }

    /** Makes this thread the one that wires and runs the world, for the length of {@code work}. */
    public void occupy(Runnable work) {
        Running outer = RUNNING.get();
        RUNNING.set(new Running(this, null));
        try {
            work.run();
        } finally {
            RUNNING.set(outer);
        }
    }

    /** What {@code owner}, which outlives runs, keeps for this one. It is made on first use. */
    public <T> T attachment(Object owner, Class<T> type, Supplier<T> factory) {
        return type.cast(attachments.computeIfAbsent(owner, unused -> factory.get()));
    }

    public Rules rules() {
        return rules;
    }

    /** Whether each step also records the state after it and the code that took it. */
    public boolean isDetailed() {
        return detailed;
    }

    /** What answers for the JDK on this run's threads; null if it answers for itself. */
    public @Nullable Function<@Nullable Object[], @Nullable Object> interceptor() {
        return interceptor;
    }

    public void intercept(Function<@Nullable Object[], @Nullable Object> answers) {
        interceptor = answers;
    }

    public Timers timers() {
        return timers;
    }

    public Fingerprint fingerprint() {
        return accesses.fingerprint;
    }

    /** Tells the search of the user's code or data, through which nodes could share a plain variable. */
    public void expose(@Nullable Object usersObject) {
        scheduler.sees(usersObject);
    }

    public Names names() {
        return names;
    }

    public Invariants invariants() {
        return invariants;
    }

    public EscapedExceptions exceptions() {
        return exceptions;
    }

    public Resource newResource() {
        requireWiring();
        return accesses.newResource();
    }

    /** Makes {@code part} appear on pages. */
    public void show(Inspectable part) {
        inspectables.add(part);
    }

    /** What the stores hold now. */
    public State state() {
        return Inspectable.stateOf(inspectables);
    }

    public Trace trace() {
        return trace;
    }

    /** Fails a run that could be judged only after its end. */
    public void fail(Violation violation) {
        trace.violation = violation;
    }

    public void addEvents(Events source) {
        events.add(source);
    }

    public void requireWiring() {
        if (started) {
            throw mistake("nodes, stores, actors and invariants can be added only while wiring, not during the run");
        }
    }

    /** Records that there can be no verdict, even if the user's code swallows the exception returned. */
    public Inconclusive mistake(String reason) {
        Inconclusive inconclusive = new Inconclusive(reason);
        giveUp(inconclusive);
        return inconclusive;
    }

    void giveUp(RuntimeException reason) {
        if (mistake == null) {
            mistake = reason;
        }
    }

    @Nullable
    RuntimeException firstMistake() {
        return mistake;
    }

    /** Runs code that may only look, such as an invariant or a condition. */
    public boolean observe(BooleanSupplier look) {
        boolean before = observing;
        observing = true;
        try {
            return look.getAsBoolean();
        } finally {
            observing = before;
        }
    }

    /** Whether the code that runs now works for a background pass. */
    public boolean isInPass() {
        return accesses.pass != null;
    }

    public boolean isObserving() {
        return observing;
    }

    /** The task that is running; null while wiring or observing, when stores act at once and take no step. */
    public @Nullable Task task() {
        Running running = RUNNING.get();
        if (running == null || running.engine != this) {
            throw trespass(running);
        }
        if (observing || running.task == null) {
            return null;
        }
        throwIfKilled(running.task);
        return running.task;
    }

    /** As {@link #task}, for what any thread may do, and after a crash too. */
    public @Nullable Task running() {
        Running running = RUNNING.get();
        return running == null || running.engine != this || observing ? null : running.task;
    }

    /** As {@link #task}, for what only an actor may do. */
    public Task actor(String deed) {
        Task task = task();
        if (task == null) {
            throw mistake(
                    observing
                            ? "an invariant must only read, but one tried to " + deed
                            : "only an actor can " + deed + ", not the wiring");
        }
        return task;
    }

    /** Whether the code that runs now belongs to a life that has ended. */
    public boolean isUnwinding() {
        Task task = running();
        return task != null && task.isKilled();
    }

    private Inconclusive trespass(@Nullable Running trespasser) {
        if (trespasser != null) {
            return trespasser.engine.mistake(
                    "a store or service of another run was used. The wiring must keep nothing from one run to the next, in a static field or elsewhere.");
        }
        Thread thread = Thread.currentThread();
        Inconclusive mistake = mistake(
                "a store or service was used from thread \"%s\", which the simulator does not own. Make that work an actor or a Node.background pass.\n%s"
                        .formatted(thread.getName(), String.join("\n", Frames.usersLines(thread.getStackTrace()))));
        onTrespass.accept(mistake);
        return mistake;
    }

    /** Offers a step and returns once the scheduler has picked it, or one of its faults. */
    public Move step(Task task, Operation operation) {
        if (detailed) {
            operation.origin = Frames.origin();
        }
        task.offer(operation);
        task.fiber().suspend();
        throwIfKilled(task);
        return task.chosen;
    }

    /** Returns after {@link #wake}. A task that waits for nothing in particular is idle, and may wait for ever. */
    public void suspend(Task task, @Nullable Supplier<String> waitsFor) {
        task.suspend(waitsFor);
        task.fiber().suspend();
        throwIfKilled(task);
    }

    /** Returns after {@code duration} of virtual time. */
    public void sleep(Duration duration) {
        Task task = actor("sleep");
        Timers.Timer alarm = timers.add(task.name(), task.host(), duration, task.lane() + " wakes", () -> wake(task));
        try {
            suspend(task, () -> "its sleep to end");
        } finally {
            timers.cancel(alarm);
        }
    }

    /** Lets a task run on to its next step, as part of the current one. */
    public void wake(Task task) {
        if (task.canBeWoken()) {
            task.become(Task.State.READY);
            ready.add(task);
        }
    }

    /** Adds a task that begins as part of the current step. */
    public void start(Task task) {
        tasks.add(task);
        wake(task);
    }

    /** Adds an actor, which begins at once unless the scheduler holds it back. */
    public void launch(Task task) {
        task.launched = true;
        task.host().activate();
        tasks.add(task);
        if (scheduler.startsLate(task.name())) {
            trace.lateStarts.add(new Choice(task.name(), Move.START));
        } else {
            wake(task);
        }
    }

    /** Who waits for what, a line each. */
    List<String> waits() {
        List<String> waits = new ArrayList<>();
tasks.forEach(task -> task.describeWait().ifPresent(waits::add));
return waits;
    }

    /** Adds a task that begins when the scheduler picks {@code arrival}. */
    public void post(Task task, Operation arrival) {
        task.offer(arrival);
        tasks.add(task);
    }

    void kill(Task task) {
        task.kill();
        if (task.hasBegun()) {
            wake(task);
        } else {
            ready.remove(task);
            end(task);
        }
    }

    /** Gives the current step its result. */
    public void result(String result) {
        result(() -> result);
    }

    public void result(Supplier<String> result) {
        trace.last().result(result);
    }

    /** Marks the current step as part of a database transaction of several steps. */
    public void inTransaction() {
        trace.last().inTransaction = true;
    }

    /** Tells what else happened in the current step. */
    public void note(Supplier<String> note) {
        if (trace.entries.isEmpty()) {
            trace.prelude.add(note);
        } else if (!over) {
            trace.last().note(note);
        }
    }

    /** Adds to what a reader must know about how far the verdict carries. */
    public void remark(String remark) {
        trace.remarks.add(remark);
    }

    public void remarkIfHolds(String remark) {
        trace.remarksIfHolds.add(remark);
    }

    public void remarkIfBroken(String remark) {
        trace.remarksIfBroken.add(remark);
    }

    void beginRun(Fibers carriers) {
        fibers = carriers;
        started = true;
    }

    /** Makes every task unwind. */
    void endRun() {
        over = true;
        List.copyOf(tasks).forEach(this::kill);
    }

    private boolean isAbandoned() {
        return fibers != null && fibers.abandoned();
    }

    boolean isOver() {
        return over;
    }

    /** Takes the next task that must run before the current step ends. */
    @Nullable
    Task nextReady() {
        starts.end();
        Task task = ready.poll();
        accesses.fingerprint.resume(task, timers.now());
        accesses.pass = task == null ? null : task.strand().pass;
        if (task != null) {
            task.become(Task.State.RUNNING);
            task.host().memory().write();
            if (accesses.pass != null) {
                task.host().memory().read();
            }
            if (!task.hasBegun()) {
                task.begin(Objects.requireNonNull(fibers).create(() -> execute(task)));
                if (task.launched) {
                    starts.begin(task);
                }
            }
        }
        return task;
    }

    private void execute(Task task) {
        RUNNING.set(new Running(this, task));
        Throwable thrown = null;
        try {
            task.body.run();
        } catch (Throwable escaped) {
            thrown = escaped;
        }
        if (isAbandoned()) {
            return;
        }
        end(task);
        if (task.isKilled()) {
            requireUnwinding(task, thrown);
        } else if (thrown != null) {
            exceptions.judge(task, thrown);
        }
    }

    private void end(Task task) {
        tasks.remove(task);
        task.become(Task.State.ENDED);
    }

    /** Called when the user's code comes back to the simulator, with what it threw. */
    public void requireAlive(Task task, @Nullable Throwable thrown) {
        if (task.isKilled()) {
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
        if (isAbandoned()) {
            throw new Killed();
        }
        if (task.isKilled()) {
            if (++task.killsThrown > MOST_KILLS) {
                swallowedCrash(task);
                end(task);
                task.fiber().suspendForEver();
            }
            throw new Killed();
        }
    }

    private void swallowedCrash(Task task) {
        giveUp(
                new Inconclusive(
                        task.name()
                                + " caught the Error that ends an actor in a crash, and carried on. No real process can. Catch Exception, not Throwable or Error, or rethrow."));
    }
}

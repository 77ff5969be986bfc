package dev.txprops.sim.internal;

import dev.txprops.sim.Inconclusive;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Passes control between the threads of a run. The thread that has it asks the engine who is next, and hands over only
 * on a real switch; the thread that started the run just waits for the end.
 */
final class Baton {
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(100);

    private final Engine engine;
    private final Deque<Carrier> idle;
    private final Turn finished = new Turn(Thread.currentThread());
    private final List<Carrier> used = new ArrayList<>();

    /** Grows while the run makes progress. */
    private final AtomicInteger heartbeat = new AtomicInteger();

    private volatile @Nullable Carrier holder;
    private volatile boolean abandoned;

    Baton(Engine engine, Deque<Carrier> idle) {
        this.engine = engine;
        this.idle = idle;
    }

    /** Runs every task to its end. */
    void runAll() {
        handTo(next());
        long patience = TimeUnit.MILLISECONDS.toNanos(Long.getLong("txprops.patienceMillis", 10_000));
        long since = System.nanoTime();
        int beat = -1;
        while (!finished.await(POLL)) {
            if (beat != heartbeat.get()) {
                beat = heartbeat.get();
                since = System.nanoTime();
            } else if (System.nanoTime() - since > patience && !underDebugger()) {
                throw abandon();
            }
        }
    }

    /** Called on a carrier: runs its task, and any unstarted ones that come straight after. */
    void carry(Carrier carrier) {
        Task task = carrier.task;
        while (task != null && (task.carrier == null || task.carrier == carrier)) {
            task.carrier = carrier;
            carrier.task = task;
            engine.execute(task);
            Thread.interrupted();
            if (abandoned) {
                carrier.engine = null;
                carrier.turn.grant();
                return;
            }
            task = next();
        }
        carrier.task = null;
        idle.push(carrier);
        handTo(task);
    }

    /** Called by a task that cannot go on: returns when it can. */
    void pause(Task task) {
        Task next = abandoned ? task : next();
        if (next != task) {
            Carrier own = Objects.requireNonNull(task.carrier);
            handTo(next);
            own.turn.await();
        }
        if (abandoned) {
            throw new Killed();
        }
    }

    /** Called by a task that will never end: leaves its thread asleep for good. */
    void strand() {
        handTo(next());
        new Turn(Thread.currentThread()).await();
    }

    /** Whether a thread that still has the run's connections could not be stopped. */
    boolean abandoned() {
        return abandoned;
    }

    private @Nullable Task next() {
        heartbeat.lazySet(heartbeat.getPlain() + 1);
        return engine.next();
    }

    private void handTo(@Nullable Task task) {
        if (task == null) {
            finished.grant();
            return;
        }
        Carrier carrier = task.carrier;
        if (carrier == null) {
            carrier = idle.poll();
            if (carrier == null) {
                carrier = new Carrier();
                carrier.start();
            }
            if (carrier.engine != engine) {
                used.add(carrier);
            }
            carrier.engine = engine;
            carrier.task = task;
        }
        holder = carrier;
        carrier.turn.grant();
    }

    private Inconclusive abandon() {
        Carrier stuck = Objects.requireNonNull(holder);
        Task task = stuck.task;
        String message =
                "%s is %s outside the simulator, so no other actor can run. Wait with Node.lock, Node.await or World.clock, and hold no JDK lock across a step.\n%s"
                        .formatted(
                                task == null || engine.observing ? "an invariant" : task.name,
                                stuck.getState() == Thread.State.RUNNABLE ? "spinning" : "blocked",
                                String.join("\n", Frames.whereabouts(stuck.getStackTrace())));
        abandoned = true;
        used.stream()
                .filter(carrier -> carrier != stuck && carrier.task != null)
                .forEach(carrier -> carrier.turn.grant());
        stuck.interrupt();
        return new Inconclusive(message);
    }

    private static boolean underDebugger() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.contains("jdwp"));
    }
}

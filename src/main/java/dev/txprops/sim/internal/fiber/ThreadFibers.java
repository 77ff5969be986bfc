package dev.txprops.sim.internal.fiber;

import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Fibers on pooled threads. The thread whose turn ends asks who is next, and hands over only on a real switch; the
 * thread that started the run just waits for the end.
 */
public final class ThreadFibers implements Fibers {
    private static final long POLL = TimeUnit.MILLISECONDS.toNanos(100);

    private final List<Carrier> carriers = new ArrayList<>();
    private final Deque<Carrier> idle = new ArrayDeque<>();

    /** Grows while the run makes progress. */
    private final AtomicInteger heartbeat = new AtomicInteger();

    private Supplier<@Nullable Fiber> turns = () -> null;
    private Turn finished = new Turn(Thread.currentThread());
    private volatile @Nullable Carrier holder;
    private volatile boolean abandoned;
    private volatile boolean closed;

    @Override
    public Fiber create(Runnable body) {
        return new Passenger(body);
    }

    @Override
    public void runAll(Supplier<@Nullable Fiber> next) throws Stuck {
        turns = next;
        finished = new Turn(Thread.currentThread());
        Turn.RUNS.incrementAndGet();
        try {
            handTo(next());
            awaitTheEnd();
        } finally {
            Turn.RUNS.decrementAndGet();
        }
    }

    private void awaitTheEnd() throws Stuck {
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

    private @Nullable Passenger next() {
        heartbeat.lazySet(heartbeat.getPlain() + 1);
        return (Passenger) turns.get();
    }

    private void handTo(@Nullable Passenger fiber) {
        if (fiber == null) {
            finished.grant();
            return;
        }
        Carrier carrier = fiber.carrier;
        if (carrier == null) {
            carrier = idle.poll();
            if (carrier == null) {
                carrier = new Carrier();
                carriers.add(carrier);
                carrier.start();
            }
            carrier.passenger = fiber;
        }
        holder = carrier;
        carrier.turn.grant();
    }

    private Stuck abandon() {
        Carrier stuck = Objects.requireNonNull(holder);
        Stuck diagnosis = new Stuck(stuck);
        abandoned = true;
        carriers.stream().filter(carrier -> carrier != stuck).forEach(carrier -> carrier.turn.grant());
        stuck.interrupt();
        return diagnosis;
    }

    @Override
    public boolean abandoned() {
        return abandoned;
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach(carrier -> carrier.turn.grant());
        try {
            for (Carrier carrier : idle) {
                carrier.join();
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
        idle.clear();
    }

    private static boolean underDebugger() {
        return ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .anyMatch(option -> option.contains("jdwp"));
    }

    private final class Passenger implements Fiber {
        final Runnable body;

        /** Null until its first turn. */
        @Nullable
        Carrier carrier;

        Passenger(Runnable body) {
            this.body = body;
        }

        @Override
        public void suspend() {
            Passenger next = abandoned ? this : next();
            if (next != this) {
                handTo(next);
                Objects.requireNonNull(carrier).turn.await();
            }
            if (abandoned) {
                throw new Killed();
            }
        }

        @Override
        public void suspendForEver() {
            handTo(next());
            new Turn(Thread.currentThread()).await();
        }
    }

    /** A pooled thread. Of all those of a run, only one is ever awake. */
    private final class Carrier extends Thread {
        final Turn turn = new Turn(this);

        @Nullable
        Passenger passenger;

        Carrier() {
            super("txprops-actor");
            // An actor stuck outside the simulator must not keep the JVM alive.
            setDaemon(true);
        }

        @Override
        public void run() {
            while (!abandoned) {
                turn.await();
                if (closed || abandoned) {
                    return;
                }
                carry(passenger);
            }
        }

        /** Runs a fiber, and any new ones that come straight after it. */
        private void carry(@Nullable Passenger first) {
            Passenger fiber = first;
            while (fiber != null && fiber.carrier == null) {
                fiber.carrier = this;
                fiber.body.run();
                Thread.interrupted();
                if (abandoned) {
                    return;
                }
                fiber = next();
            }
            passenger = null;
            idle.push(this);
            handTo(fiber);
        }
    }
}

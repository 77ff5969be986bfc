package dev.txprops.sim.internal.fiber;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Fibers on pooled threads of either kind. The thread whose turn ends asks who is next, and hands over only on a real switch. */
abstract class PooledFibers implements Fibers {
    /** Grows while runs make progress. */
    final AtomicLong heartbeat = new AtomicLong();

    final Set<Carrier> carriers = ConcurrentHashMap.newKeySet();
    final Deque<Carrier> idle = new ArrayDeque<>();

    /** The one that is awake. */
    volatile @Nullable Carrier holder;

    private Supplier<@Nullable Fiber> turns = () -> null;
    private volatile Function<Stuck, RuntimeException> diagnosis = stuck -> new IllegalStateException();
    private volatile boolean abandoned;
    private volatile boolean closed;

    /** Returns the turn of a new thread that will run {@code life}, which begins by awaiting that turn. */
    abstract Turn newThread(Runnable life);

    /** Calls {@code begin}, and returns after {@link #finish}. */
    abstract void runToTheEnd(Runnable begin);

    abstract void finish();

    /** Returns once the thread of {@code turn}, which has been granted to it for the last time, has ended. */
    abstract void awaitDeath(Turn turn);

    @Override
    public final Fiber create(Runnable body) {
        return new Passenger(body);
    }

    @Override
    public final void runAll(Supplier<@Nullable Fiber> next, Function<Stuck, RuntimeException> diagnosis) {
        this.turns = next;
        this.diagnosis = diagnosis;
        runToTheEnd(() -> handTo(next()));
    }

    private @Nullable Passenger next() {
        heartbeat.lazySet(heartbeat.getPlain() + 1);
        return (Passenger) turns.get();
    }

    private void handTo(@Nullable Passenger fiber) {
        if (fiber == null) {
            finish();
            return;
        }
        Carrier carrier = fiber.carrier;
        if (carrier == null) {
            carrier = idle.isEmpty() ? new Carrier() : idle.pop();
            carrier.passenger = fiber;
        }
        holder = carrier;
        carrier.turn.grant();
    }

    /** Gives up on the fiber that has the turn, and returns what to throw. */
    final RuntimeException abandon() {
        Thread stuck = Objects.requireNonNull(holder).turn.owner();
        RuntimeException explained = diagnosis.apply(Stuck.at(stuck));
        abandoned = true;
        stuck.interrupt();
        return explained;
    }

    @Override
    public final boolean abandoned() {
        return abandoned;
    }

    @Override
    public final void close() {
        closed = true;
        // After an abandoned run the others unwind, and so let go of any lock that the stuck one waits for.
        for (Carrier carrier : List.copyOf(abandoned ? carriers : idle)) {
            carrier.turn.grant();
            if (!abandoned) {
                awaitDeath(carrier.turn);
            }
        }
        carriers.clear();
        idle.clear();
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
            Carrier own = Objects.requireNonNull(carrier);
            carriers.remove(own);
            handTo(next());
            own.turn.await();
        }
    }

    /** A pooled thread. Of all those of a run, only one is ever awake. */
    final class Carrier {
        final Turn turn = newThread(this::live);

        private @Nullable Passenger passenger;

        Carrier() {
            carriers.add(this);
        }

        private void live() {
            do {
                turn.await();
            } while (!closed && !abandoned && carry());
        }

        /** Runs a fiber, and any new ones that come straight after it. Returns whether this thread can be used again. */
        private boolean carry() {
            Passenger fiber = passenger;
            boolean clean = true;
            while (clean && fiber != null && fiber.carrier == null) {
                fiber.carrier = this;
                fiber.body.run();
                Thread.interrupted();
                if (abandoned) {
                    return false;
                }
                fiber = next();
                clean = ThreadLocals.clear();
            }
            passenger = null;
            if (clean) {
                idle.push(this);
            } else {
                carriers.remove(this);
            }
            handTo(fiber);
            return clean;
        }
    }
}

package dev.txprops.sim.internal.jdk;

import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Resource;
import dev.txprops.sim.internal.runtime.Task;
import dev.txprops.sim.internal.runtime.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Waits in the scheduler for a future, a latch, a semaphore or a lock, so that the JDK's own method need not. */
final class JdkWaits {
    private final Engine engine;
    private final Interception interception;

    /** One for all of them, since any two nodes may share such an object. */
    private final Resource shared;

    /** By the lock's inner state, which the two halves of a read-write lock share. */
    private final IdentityHashMap<Object, List<Task>> holders = new IdentityHashMap<>();

    JdkWaits(Engine engine, Interception interception) {
        this.engine = engine;
        this.interception = interception;
        this.shared = engine.newResource();
    }

    /** Returns the method's result, or null to let the JDK carry on. */
    @Nullable
    Object answer(JdkCall call, Task task) {
        shared.write();
        switch (call.kind()) {
            case AWAIT_FUTURE -> {
                if (!await("a future", call.self(Future.class)::isDone, call.timeout())) {
                    throw JdkWaits.<RuntimeException>unchecked(
                            engine.exceptions().inject(task, new TimeoutException()));
                }
            }
            case AWAIT_LATCH -> {
                return await("a latch", () -> call.self(CountDownLatch.class).getCount() == 0, call.timeout())
                        ? null
                        : false;
            }
            case AWAIT_PERMITS -> {
                int wanted = call.first() instanceof Integer permits ? permits : 1;
                return await(
                                "a semaphore",
                                () -> call.self(Semaphore.class).availablePermits() >= wanted,
                                call.timeout())
                        ? null
                        : false;
            }
            case LOCK -> {
                return lock(call, task);
            }
            case TRY_LOCK -> {
                return tryLock(call, task);
            }
            case UNLOCK -> holders(call).remove(task);
            default -> {}
        }
        return null;
    }

    /** A driver waits for its own threads, and must really do so. */
    private boolean await(String what, BooleanSupplier ready, @Nullable Duration timeout) {
        if (ready.getAsBoolean() || interception.isPlumbing()) {
            return true;
        }
        boolean inTime = Waits.until(engine.actor("wait"), "wait for " + what, ready, () -> what, timeout);
        shared.write();
        return inTime;
    }

    private boolean lock(JdkCall call, Task task) {
        List<Task> held = holders(call);
        Duration timeout = call.timeout();
        long deadline = timeout == null ? 0 : engine.timers().now() + timeout.toMillis();
        while (!tryLock(call, task)) {
            if (held.isEmpty()) {
                // A thread outside this run has it, as a logger's may, and will let go by itself.
                interception.unhooked(() -> {
                    call.self(Lock.class).lock();
                    return held.add(task);
                });
                return true;
            }
            List<Task> before = List.copyOf(held);
            boolean released = Waits.until(
                    engine.actor("take a lock"),
                    "wait for a lock",
                    () -> before.stream().anyMatch(holder -> !held.contains(holder)),
                    () -> "a lock that " + before.get(0).lane() + " holds",
                    timeout == null
                            ? null
                            : Duration.ofMillis(deadline - engine.timers().now()));
            shared.write();
            if (!released) {
                return false;
            }
        }
        return true;
    }

    private boolean tryLock(JdkCall call, Task task) {
        return interception.unhooked(call.self(Lock.class)::tryLock)
                && holders(call).add(task);
    }

    private List<Task> holders(JdkCall call) {
        return holders.computeIfAbsent(Objects.requireNonNull(call.sync()), sync -> new ArrayList<>(1));
    }

    /** The method that was intercepted declares it. */
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <E extends Exception> E unchecked(Exception checked) throws E {
        throw (E) checked;
    }
}

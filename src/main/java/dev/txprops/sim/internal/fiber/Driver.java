package dev.txprops.sim.internal.fiber;

import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A thread that may run {@link VirtualFibers}, because the one that started it stands by to give up on it. */
final class Driver extends Thread {
    volatile @Nullable VirtualFibers running;
    private volatile RuntimeException failure = new IllegalStateException("the run was abandoned");

    private Driver(Runnable work) {
        super(work, "txprops-driver");
        setDaemon(true);
    }

    static <T> T supervise(Supplier<T> work) {
        FutureTask<T> result = new FutureTask<>(work::get);
        Driver driver = new Driver(result);
        driver.start();
        Patience patience = new Patience();
        for (long idleBeat = -2; ; idleBeat--) {
            try {
                return result.get(Patience.POLL_NANOS, TimeUnit.NANOSECONDS);
            } catch (TimeoutException notYet) {
                VirtualFibers fibers = driver.running;
                long beat = fibers == null || fibers.holder == null ? idleBeat : fibers.heartbeat.get();
                if (patience.isOver(beat) && fibers != null) {
                    RuntimeException stuck = fibers.abandon();
                    driver.failure = stuck;
                    LockSupport.unpark(driver);
                    driver.awaitCleanUp();
                    throw stuck;
                }
            } catch (ExecutionException thrown) {
                if (thrown.getCause() instanceof Error error) {
                    throw error;
                }
                throw (RuntimeException) Objects.requireNonNull(thrown.getCause());
            } catch (InterruptedException interrupted) {
                driver.interrupt();
                Thread.currentThread().interrupt();
                throw new CancellationException("the check was interrupted");
            }
        }
    }

    RuntimeException failure() {
        return failure;
    }

    /** Unless the stuck fiber spins, this thread is free to close its stores. */
    private void awaitCleanUp() {
        try {
            join(1_000);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}

package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Digest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A background pass from round to round: what it has read, and whether any of that has changed since. */
public final class Pass {
    /** Passes that poll one service would wake each other for ever with their calls, so such news travels only this far. */
    private static final int MOST_ECHOES = 2;

    final List<Signal> watched = new ArrayList<>();
    private final Engine engine;
    private final Task task;
    private boolean stale;
    private boolean idle;
    private int rounds;
    private int echoes;
    private int nextEchoes;

    public Pass(Engine engine, Task task) {
        this.engine = engine;
        this.task = task;
        task.pass = this;
        engine.accesses.pass = this;
    }

    public void beginRound() {
        forget();
        task.forgetRound(++rounds);
        stale = false;
        echoes = nextEchoes;
        nextEchoes = MOST_ECHOES;
        task.host().memory().read();
    }

    /** Returns once something that this round read has changed, which may be at once. */
    public void awaitChange() {
        watched.forEach(signal -> signal.resource.depend());
        if (!stale) {
            idle = true;
            engine.suspend(task, null);
        }
    }

    public void forget() {
        watched.forEach(signal -> signal.watchers.remove(this));
        watched.clear();
    }

    String name() {
        return task.name();
    }

    long digest() {
        return Digest.mix(Digest.mix(echoes, nextEchoes), stale);
    }

    void runAgain(int echo) {
        stale = true;
        nextEchoes = Math.min(nextEchoes, echo);
        if (idle) {
            idle = false;
            engine.wake(task);
        }
    }

    /** Hears that code which may have changed the memory of {@code host} has run, on behalf of {@code cause} if a pass. */
    void memoryUsed(Host host, @Nullable Pass cause) {
        if (cause != this) {
            echo(host == task.host() ? null : cause);
        }
    }

    /** Hears news that may matter, from {@code cause} if a pass. */
    void echo(@Nullable Pass cause) {
        if (cause == null) {
            runAgain(0);
        } else if (cause != this && cause.echoes < MOST_ECHOES) {
            runAgain(cause.echoes + 1);
        }
    }
}

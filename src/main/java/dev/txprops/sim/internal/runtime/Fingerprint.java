package dev.txprops.sim.internal.runtime;

import static dev.txprops.sim.internal.model.Digest.mix;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Digest;
import dev.txprops.sim.internal.model.Merging;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells when two runs have reached the same state, though no task's stack can be read. Code is deterministic, so a task
 * is known by a digest of all that it has <em>learned</em>, and a {@link Resource} by a digest of who wrote it, or of
 * its content. A task that has ended leaves nothing else behind, if the scenario's nodes are stateless. It is off
 * unless a search asks for it.
 */
public final class Fingerprint {
    final List<Resource> resources = new ArrayList<>();

    private final @Nullable Merging merging;
    private final List<LongSupplier> parts = new ArrayList<>();
    private @Nullable Task running;
    private long step;
    private long now;
    private boolean shared;

    Fingerprint(@Nullable Merging merging) {
        this.merging = merging;
    }

    public boolean isOn() {
        return merging != null;
    }

    /** Adds state that is in no task and no resource. */
    public void include(LongSupplier part) {
        if (isOn()) {
            parts.add(part);
        }
    }

    /** As {@link #include(LongSupplier)}, for what has no effect unless somebody {@linkplain #read reads} it. */
    public void include(String fact, LongSupplier value) {
        if (merging != null && merging.matters(fact)) {
            parts.add(value);
        }
    }

    /** A task or an invariant has read a fact. */
    public void read(String fact, long value) {
        if (merging != null) {
            merging.read(fact);
            share();
            learn(value);
        }
    }

    /** The running task's next moves may depend on {@code fact}. */
    public void learn(long fact) {
        if (running != null) {
            running.learned = mix(running.learned, fact);
        }
    }

    /** The current step uses something that another step or an invariant may use too. */
    public void share() {
        shared = true;
    }

    boolean stepIsShared() {
        return shared;
    }

    /** Stands for whatever the code that runs now may write or send. */
    public long author() {
        return running == null ? step : running.learned;
    }

    /** The value's own digest if it has one, so that it no longer matters how its author came by it. */
    public long of(@Nullable Object value) {
        return isOn() ? Digest.ofValue(value).orElse(author()) : 0;
    }

    /** Without its message, which only words the cause: code that is not told the cause cannot act on it. */
    public static long ofFault(Throwable exception) {
        return Digest.of(
                exception.getClass().getName() + (exception instanceof SQLException sql ? sql.getSQLState() : ""));
    }

    void readTime() {
        read(Merging.TIME, now);
    }

    void beginStep(Choice choice) {
        shared = false;
        step = isOn() ? Digest.of(choice.toString()) : 0;
    }

    /** Hears who runs next; null at the end of a step. */
    void resume(@Nullable Task task, long time) {
        now = time;
        if (merging == null) {
            return;
        }
        running = task;
        if (task == null) {
            resources.forEach(resource -> resource.settle(merging.contents()));
        } else {
            learn(Digest.of(task.name()));
            shared |= task.isPass();
        }
    }

    /** Of the state between two steps. Tasks are added up, since the order in which they began does not matter. */
    long take(List<Task> tasks) {
        long digest = 0;
        for (Task task : tasks) {
            digest += task.digest();
        }
        for (Resource resource : resources) {
            digest = mix(digest, resource.digest());
        }
        for (LongSupplier part : parts) {
            digest = mix(digest, part.getAsLong());
        }
        return digest;
    }
}

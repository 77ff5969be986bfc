package dev.txprops.sim.internal.runtime;

import dev.txprops.sim.internal.model.Digest;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Something that steps can share: a store, a history, or a node's memory. Whoever uses one says so here, and the
 * exhaustive search relies on it: two steps that use no resource in common are tried in one order only.
 */
public final class Resource {
    final Signal signal;
    private final Accesses accesses;
    private final int number;
    private final long bit;
    private boolean hasKeys;

    /** Stands for its state in a {@link Fingerprint}: every write so far, or the content that they left. */
    private long digest;

    private boolean digested = true;
    private boolean settled;
    private BooleanSupplier atRest = () -> false;
    private @Nullable Supplier<OptionalLong> content;

    Resource(Accesses accesses, int number) {
        this.accesses = accesses;
        this.number = number;
        this.bit = 1L << number;
        this.digest = number;
        this.signal = newSignal();
    }

    /** The current step depends on this resource. */
    public void read() {
        consult();
        signal.watch();
    }

    /** As {@link #read}, for a store that tells the background passes itself what to wait for. */
    public void consult() {
        depend();
        learn();
    }

    /** Makes this a store whose keys are used one by one. Any use of the whole then conflicts with all of those. */
    public Resource withKeys() {
        hasKeys = true;
        return this;
    }

    /** The current step depends on one key. */
    public void read(String key) {
        accesses.reads |= bit;
        accesses.keysRead |= bitOf(key);
        learn();
    }

    /** The current step may change what another does with one key. */
    public void write(String key) {
        accesses.reads |= bit;
        accesses.keysWritten |= bitOf(key);
        written();
    }

    /** As {@link #write(String)}, and what invariants can see of it is new. */
    public void change(String key) {
        write(key);
        accesses.changes |= bit;
    }

    private long bitOf(String key) {
        return 1L << (key.hashCode() + 7 * number);
    }

    /** As {@link #read}, for what is no part of its content, so that no background pass waits for it. */
    public void depend() {
        accesses.reads |= bit;
        accesses.writes |= hasKeys ? bit : 0;
        used();
    }

    /** The current step may change what another does with it, if only by taking a lock. */
    public void write() {
        accesses.writes |= bit;
        written();
    }

    /** The current step tried to take a lock, and gave up with no effect. */
    public void contend() {
        accesses.writes |= bit;
        used();
    }

    /** As {@link #write}, and what invariants can see of it is new. */
    public void change() {
        write();
        accesses.changes |= bit;
        accesses.fingerprint.share();
    }

    /** Its content is really different, so the background passes that read it must run again. */
    public void wakePasses() {
        signal.raise();
    }

    /** For a store that tells its parts apart, and so never calls {@link #wakePasses}. */
    public Signal newSignal() {
        return new Signal(accesses, this);
    }

    /** Says whether its writes belong in a fingerprint. If not, its owner accounts for its state some other way. */
    public Resource digested(boolean included) {
        digested = included;
        return this;
    }

    /** Lets runs that leave the same {@code content} count as one, whenever nothing else of it is under way. */
    public void knownBy(BooleanSupplier atRest, Supplier<OptionalLong> content) {
        this.atRest = atRest;
        this.content = content;
    }

    /** The others are the network, the clock and stateless memory, which only faults and time can make a difference to. */
    private void used() {
        if (digested) {
            accesses.fingerprint.share();
        }
    }

    private void learn() {
        used();
        if (digested) {
            accesses.fingerprint.learn(digest);
            if (content == null) {
                // For all we know it changes as time passes, as a store of keys with leases does.
                accesses.fingerprint.readTime();
            }
        }
    }

    private void written() {
        if (digested && accesses.fingerprint.isOn()) {
            learn();
            digest = Digest.mix(digest, accesses.fingerprint.author());
            settled = false;
        }
    }

    void settle(Map<Long, OptionalLong> contents) {
        Supplier<OptionalLong> whole = content;
        if (whole != null && !settled && atRest.getAsBoolean()) {
            settled = true;
            contents.computeIfAbsent(digest, history -> whole.get())
                    .ifPresent(known -> digest = Digest.mix(number, known));
        }
    }

    long digest() {
        return digest;
    }

    public boolean changedInThisStep() {
        return (accesses.changes & bit) != 0;
    }
}

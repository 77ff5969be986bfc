package dev.txprops.sim.internal.fiber;

import org.jspecify.annotations.Nullable;

/** A thread-local of the simulator's own, which stays when a pooled thread moves on to the next fiber. */
public final class Kept<T extends @Nullable Object> extends ThreadLocal<T> {}

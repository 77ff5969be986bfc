/** A real Redis under the scheduler: which commands are steps, what a fault does to them, and what waits for time. */
@NullMarked
package dev.txprops.sim.internal.kv.redis;

import org.jspecify.annotations.NullMarked;

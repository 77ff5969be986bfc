/** Lettuce with its network layer replaced: it has no threads, and sends on the actor's own. */
@NullMarked
package dev.txprops.sim.internal.kv.redis.lettuce;

import org.jspecify.annotations.NullMarked;

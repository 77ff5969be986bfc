/** A real Redis that repeats itself: its protocol, its process, and commands in virtual time. No scheduler is here. */
@NullMarked
package dev.txprops.sim.internal.kv.redis.server;

import org.jspecify.annotations.NullMarked;

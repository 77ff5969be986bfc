/** Jedis and Lettuce clients that lead to a world's {@link dev.txprops.sim.Redis}. Each needs only its own library. */
@NullMarked
package dev.txprops.redis;

import org.jspecify.annotations.NullMarked;

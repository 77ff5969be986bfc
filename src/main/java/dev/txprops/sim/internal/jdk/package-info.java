/** Puts the JDK's own clocks, random sources, futures and locks under the scheduler, by rewriting classes as they load. */
@NullMarked
package dev.txprops.sim.internal.jdk;

import org.jspecify.annotations.NullMarked;

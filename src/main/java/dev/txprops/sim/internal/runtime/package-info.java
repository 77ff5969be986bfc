/** One run: its tasks, the steps that they offer, and the director that takes one at a time. */
@NullMarked
package dev.txprops.sim.internal.runtime;

import org.jspecify.annotations.NullMarked;

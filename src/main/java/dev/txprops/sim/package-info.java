/** One simulated run: the {@link World} that a scenario builds, and the handles through which invariants read it. */
@NullMarked
package dev.txprops.sim;

import org.jspecify.annotations.NullMarked;

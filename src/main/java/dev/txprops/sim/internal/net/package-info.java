/** Who can reach whom, and the calls and messages that travel between nodes. */
@NullMarked
package dev.txprops.sim.internal.net;

import org.jspecify.annotations.NullMarked;

/** Requests, and the two ready-made invariants that compare a run with the same requests made one at a time. */
@NullMarked
package dev.txprops.sim.internal.serial;

import org.jspecify.annotations.NullMarked;

/** The in-memory key-value store, and its place under the scheduler. */
@NullMarked
package dev.txprops.sim.internal.kv;

import org.jspecify.annotations.NullMarked;

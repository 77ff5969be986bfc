/** A process and its lives, with what it keeps in memory. */
@NullMarked
package dev.txprops.sim.internal.node;

import org.jspecify.annotations.NullMarked;

/** How an actor is suspended and resumed. Nothing outside this package knows which thread carries it. */
@NullMarked
package dev.txprops.sim.internal.fiber;

import org.jspecify.annotations.NullMarked;

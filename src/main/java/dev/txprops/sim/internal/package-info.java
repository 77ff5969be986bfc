/** The engine behind a world. Not API. */
@NullMarked
package dev.txprops.sim.internal;

import org.jspecify.annotations.NullMarked;

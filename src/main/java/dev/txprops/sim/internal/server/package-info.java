/** Finds installed programs, and runs a server that leaves nothing behind. Not API. */
@NullMarked
package dev.txprops.sim.internal.server;

import org.jspecify.annotations.NullMarked;

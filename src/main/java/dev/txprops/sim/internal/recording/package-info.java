/** What a run writes down: its steps, the states between them, and the loop that it may be caught in. */
@NullMarked
package dev.txprops.sim.internal.recording;

import org.jspecify.annotations.NullMarked;

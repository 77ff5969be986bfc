/** Choices, steps and traces as plain data: with the simulator itself, all that a search or a report may see. */
@NullMarked
package dev.txprops.sim.internal.model;

import org.jspecify.annotations.NullMarked;

/** Sagas, in two styles: an {@link Orchestrator} with a durable log, and {@link Choreographed} services with outboxes. */
@NullMarked
package dev.txprops.protocol.saga;

import org.jspecify.annotations.NullMarked;

/**
 * A database on a real PostgreSQL. Not API.
 *
 * <p>A schema runs once, into a {@link PostgresTemplate} on the {@link PostgresServer}. Each worker has a copy of it, a {@link
 * PostgresDatabase}, which returns to its {@link Baseline} between runs. Beneath the driver of each connection
 * lies a {@link Wire}: on the way out SQL gets a virtual clock ({@link Rewrite}), and on the way in a statement that
 * waits for a lock hands control to the scheduler ({@link RunningStatement}).
 */
@NullMarked
package dev.txprops.sim.internal.jdbc.postgres;

import org.jspecify.annotations.NullMarked;

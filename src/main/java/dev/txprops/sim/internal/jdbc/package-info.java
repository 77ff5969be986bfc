/** A database under the scheduler: each statement, commit and rollback is a step. */
@NullMarked
package dev.txprops.sim.internal.jdbc;

import org.jspecify.annotations.NullMarked;

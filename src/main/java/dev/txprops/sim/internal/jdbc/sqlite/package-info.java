/** All that is particular to SQLite: its files, its one write lock, its driver's habits and its errors. */
@NullMarked
package dev.txprops.sim.internal.jdbc.sqlite;

import org.jspecify.annotations.NullMarked;

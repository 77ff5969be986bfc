/** The {@code postgres} family: the same invariants as the others, on a real PostgreSQL. */
@NullMarked
package dev.txprops.catalogue.postgres;

import org.jspecify.annotations.NullMarked;

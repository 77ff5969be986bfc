/** A loan as a saga over several services, orchestrated or choreographed. */
@NullMarked
package dev.txprops.catalogue.saga;

import org.jspecify.annotations.NullMarked;

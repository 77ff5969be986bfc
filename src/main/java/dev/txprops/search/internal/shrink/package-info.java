/** From a failure to the shortest story of it, and which parts of that story matter. */
@NullMarked
package dev.txprops.search.internal.shrink;

import org.jspecify.annotations.NullMarked;

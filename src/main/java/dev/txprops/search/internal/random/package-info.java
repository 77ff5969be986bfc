/** Runs drawn from a seed, on any number of threads. */
@NullMarked
package dev.txprops.search.internal.random;

import org.jspecify.annotations.NullMarked;

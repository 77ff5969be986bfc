/** The bridge between the search and jqwik, and the verdict on a whole scenario. */
@NullMarked
package dev.txprops.jqwik.internal;

import org.jspecify.annotations.NullMarked;

/** The scenarios that come with txprops, written with nothing but its public API. */
@NullMarked
package dev.txprops.catalogue;

import org.jspecify.annotations.NullMarked;

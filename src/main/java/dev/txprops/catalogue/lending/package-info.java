/** The lending library that every scenario and lab is about. */
@NullMarked
package dev.txprops.catalogue.lending;

import org.jspecify.annotations.NullMarked;

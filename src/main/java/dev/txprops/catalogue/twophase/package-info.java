/** The two-phase commit scenarios, and the broken pieces that they swap in. */
@NullMarked
package dev.txprops.catalogue.twophase;

import org.jspecify.annotations.NullMarked;

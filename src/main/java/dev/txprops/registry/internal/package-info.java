/** Finds scenarios by name, among those that providers offer. */
@NullMarked
package dev.txprops.registry.internal;

import org.jspecify.annotations.NullMarked;

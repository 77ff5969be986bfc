/** Clients borrow and return books, and a counter for each branch must stay within its limit. */
@NullMarked
package dev.txprops.catalogue.watch;

import org.jspecify.annotations.NullMarked;

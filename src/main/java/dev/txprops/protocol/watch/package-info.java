/** A counter that stays between zero and a limit, on a store with Redis's WATCH and MULTI. */
@NullMarked
package dev.txprops.protocol.watch;

import org.jspecify.annotations.NullMarked;

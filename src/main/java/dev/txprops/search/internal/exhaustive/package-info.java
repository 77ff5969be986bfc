/** Every run of one workload, within bounds on steps and faults. */
@NullMarked
package dev.txprops.search.internal.exhaustive;

import org.jspecify.annotations.NullMarked;

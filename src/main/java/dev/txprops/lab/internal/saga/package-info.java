/** The saga labs: the order of the steps, and orchestration against choreography. */
@NullMarked
package dev.txprops.lab.internal.saga;

import org.jspecify.annotations.NullMarked;

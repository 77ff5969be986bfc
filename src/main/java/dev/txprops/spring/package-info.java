/** Spring under the simulator: a Boot test's whole context, or a Redis connection factory alone. */
@NullMarked
package dev.txprops.spring;

import org.jspecify.annotations.NullMarked;

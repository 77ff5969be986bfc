/** The beans that stand in for a context's pool, Redis connections, executors and caches. */
@NullMarked
package dev.txprops.spring.internal;

import org.jspecify.annotations.NullMarked;

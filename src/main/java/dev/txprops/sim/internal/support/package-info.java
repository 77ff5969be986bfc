/** Small tools that know nothing of a run: stack frames, proxies, names, spans of time and the text of values. */
@NullMarked
package dev.txprops.sim.internal.support;

import org.jspecify.annotations.NullMarked;

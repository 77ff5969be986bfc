/** The labs, which measure what the protocols cost. Not API. */
@NullMarked
package dev.txprops.lab.internal;

import org.jspecify.annotations.NullMarked;

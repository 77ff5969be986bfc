/** The public interfaces, and how a jqwik property or a plain test reaches a verdict through them. */
@NullMarked
package dev.txprops.jqwik.internal;

import org.jspecify.annotations.NullMarked;

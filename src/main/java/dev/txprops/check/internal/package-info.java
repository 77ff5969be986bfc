/** The verdict on a scenario, what it rests on, and the files that keep a counterexample. */
@NullMarked
package dev.txprops.check.internal;

import org.jspecify.annotations.NullMarked;

/** An answer before it runs: its text, its classes, and what they use. */
@NullMarked
package dev.txprops.exercise.internal.answer;

import org.jspecify.annotations.NullMarked;

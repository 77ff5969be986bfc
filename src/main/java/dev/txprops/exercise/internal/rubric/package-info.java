/** How each exercise is judged: four kinds of rubric, and the protocols that each exercise runs them on. */
@NullMarked
package dev.txprops.exercise.internal.rubric;

import org.jspecify.annotations.NullMarked;

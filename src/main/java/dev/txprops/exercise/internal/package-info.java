/** The course, and how each of its exercises is compiled and graded. */
@NullMarked
package dev.txprops.exercise.internal;

import org.jspecify.annotations.NullMarked;

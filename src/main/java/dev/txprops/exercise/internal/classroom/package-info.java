/** Grades a folder of students' answers, each in a JVM of its own. */
@NullMarked
package dev.txprops.exercise.internal.classroom;

import org.jspecify.annotations.NullMarked;

package dev.txprops.exercise.internal.rubric;

import dev.txprops.exercise.Exercise;

/** How one exercise is graded. */
@FunctionalInterface
public interface Rubric<A extends Exercise> {
    Grade grade(A answer, Examiner examiner);
}

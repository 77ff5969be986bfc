package dev.txprops.exercise.internal;

import dev.txprops.exercise.Exercise;

/** How one exercise is graded. */
@FunctionalInterface
interface Rubric<A extends Exercise> {
    Grade grade(A answer, Examiner examiner);
}

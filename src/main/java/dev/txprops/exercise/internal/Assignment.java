package dev.txprops.exercise.internal;

import dev.txprops.exercise.Exercise;
import java.util.Locale;
import java.util.concurrent.Callable;

/** One exercise of the course. Its goal, starting point and hints are in its file. */
public final class Assignment {
    public final int number;
    public final String family;
    public final String title;
    public final String kind;
    public final int minutes;
    private final Rubric<?> rubric;

    Assignment(int number, String family, String title, String kind, int minutes, Rubric<?> rubric) {
        this.number = number;
        this.family = family;
        this.title = title;
        this.kind = kind;
        this.minutes = minutes;
        this.rubric = rubric;
    }

    String className() {
        return String.format(Locale.ROOT, "Exercise%02d", number);
    }

    /** Whatever the learner's code does, in {@code answer} or later, the result is a grade. */
    @SuppressWarnings("unchecked") // An answer of another kind fails the cast, and is told so.
    public Grade grade(Class<?> type, Callable<Exercise> answer) {
        Examiner examiner = new Examiner();
        return headed(
                new Watchdog(type, examiner).run(() -> ((Rubric<Exercise>) rubric).grade(answer.call(), examiner)));
    }

    Grade headed(Grade grade) {
        String verdict = grade.solved() ? "solved" : "not solved yet";
        return new Grade(grade.solved(), "Exercise " + number + ", " + title + ": " + verdict + "\n\n" + grade.text());
    }
}

package dev.txprops.exercise.internal;

/** What the learner is told. */
public record Grade(boolean solved, String text) {
    static Grade failed(String text) {
        return new Grade(false, text);
    }
}

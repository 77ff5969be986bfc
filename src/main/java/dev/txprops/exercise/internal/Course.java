package dev.txprops.exercise.internal;

import dev.txprops.exercise.Exercise;
import dev.txprops.report.internal.Plain;
import java.util.List;

/** The exercises, in order. */
public final class Course {
    public static final List<Task> TASKS = List.of(
            new Task(1, "watch", "Keep the limit", "write an invariant", 10, WatchRubrics.limit()),
            new Task(2, "watch", "Reach the race", "repair a generator", 15, WatchRubrics.race()),
            new Task(3, "watch", "Count what you were told", "strengthen an invariant", 20, WatchRubrics.told()),
            new Task(4, "watch", "Mend the borrower", "fix a protocol", 30, WatchRubrics.borrower()),
            new Task(5, "two-phase", "No partial commit", "write an invariant", 15, TwoPhaseRubrics.partialCommit()),
            new Task(
                    6,
                    "two-phase",
                    "Nobody waits for ever",
                    "write a liveness property",
                    15,
                    TwoPhaseRubrics.inDoubt()),
            new Task(7, "two-phase", "Name the fault", "add a fault", 15, TwoPhaseRubrics.faults()),
            new Task(8, "two-phase", "Mend the participant", "fix a protocol", 45, TwoPhaseRubrics.participant()),
            new Task(9, "saga", "No way to unsend", "write an invariant", 15, SagaRubrics.irreversible()),
            new Task(10, "saga", "All or nothing", "strengthen an invariant", 20, SagaRubrics.allOrNothing()),
            new Task(11, "saga", "Leave the happy path", "repair a generator", 30, SagaRubrics.happyPath()),
            new Task(12, "saga", "Try, confirm, cancel", "add a protocol", 180, new TryConfirmCancelRubric()));

    private Course() {}

    /** Finds an exercise by its number as typed, which may have a leading zero. */
    public static Task task(String number) {
        return TASKS.stream()
                .filter(task -> number.matches("0*" + task.number))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "there is no exercise \"" + Plain.line(number) + "\"; they are numbered 1 to " + TASKS.size()));
    }

    public static Task taskOf(Exercise answer) {
        return task(answer.getClass().getSimpleName().replaceFirst("^Exercise", ""));
    }
}

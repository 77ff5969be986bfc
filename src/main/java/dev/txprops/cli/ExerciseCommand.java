package dev.txprops.cli;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.Workbook;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.io.internal.PlainText;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "exercise",
        description = "List the exercises, or compile and grade one. A grade exits 0 if it is solved, and 1 if not.",
        footer = "%nExamples:%n  txprops exercise%n  txprops exercise 1%n  txprops exercise 1 --hint")
final class ExerciseCommand implements Callable<Integer> {
    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Entry(
            int number,
            String title,
            boolean solved,
            String file,
            @Nullable String grade,
            @Nullable List<String> hints) {}

    @Parameters(arity = "0..1", paramLabel = "N", description = "The exercise to grade.")
    @Nullable
    String number;

    @Option(names = "--hint", description = "Show the next hint for N, or for the first exercise that is not solved.")
    boolean hint;

    @Mixin
    Output output = new Output();

    Path folder = Path.of("");

    @Override
    public Integer call() {
        Assignment chosen = number == null ? null : Course.assignment(number);
        Workbook workbook = new Workbook(folder);
        if (hint) {
            return hint(
                    workbook,
                    chosen != null
                            ? chosen
                            : next(workbook)
                                    .orElseThrow(() -> new IllegalArgumentException(
                                            "every exercise is solved; name one to see its hints")));
        }
        return chosen == null ? list(workbook) : grade(workbook, chosen);
    }

    private int list(Workbook workbook) {
        for (Assignment assignment : Course.ASSIGNMENTS) {
            output.text(String.format(
                    Locale.ROOT,
                    "%2d  %-6s  %-9s  %-24s  %-25s  %3d min",
                    assignment.number,
                    workbook.isSolved(assignment) ? "solved" : "-",
                    assignment.family,
                    assignment.title,
                    assignment.kind,
                    assignment.minutes));
        }
        output.text("\n" + whatNext(workbook));
        output.json(Map.of(
                "exercises",
                Course.ASSIGNMENTS.stream()
                        .map(assignment -> entry(workbook, assignment, null, null))
                        .toList()));
        return Main.AS_EXPECTED;
    }

    private int grade(Workbook workbook, Assignment assignment) {
        Grade grade = workbook.grade(assignment);
        output.text(grade.text() + "\n\n"
                + (grade.solved()
                        ? whatNext(workbook)
                        : "Edit: " + workbook.shown(assignment) + "\nHint: ./txprops exercise " + assignment.number
                                + " --hint"));
        output.json(Map.of("exercises", List.of(entry(workbook, assignment, grade.text(), null))));
        return grade.solved() ? Main.AS_EXPECTED : Main.UNEXPECTED;
    }

    private int hint(Workbook workbook, Assignment assignment) {
        List<String> revealed = workbook.revealHint(assignment);
        int all = workbook.hints(assignment).size();
        output.text("Exercise " + assignment.number + ", " + assignment.title
                + (all == 0 ? ": its file has no hints" : ""));
        for (int i = 0; i < revealed.size(); i++) {
            output.text("\n" + PlainText.paragraph("Hint " + (i + 1) + " of " + all + ": ", revealed.get(i)));
        }
        output.json(Map.of("exercises", List.of(entry(workbook, assignment, null, revealed))));
        return Main.AS_EXPECTED;
    }

    private static String whatNext(Workbook workbook) {
        long solved = Course.ASSIGNMENTS.stream().filter(workbook::isSolved).count();
        return solved + " of " + Course.ASSIGNMENTS.size() + " solved."
                + next(workbook)
                        .map(assignment -> " Next: edit " + workbook.shown(assignment)
                                + ", then run ./txprops exercise " + assignment.number)
                        .orElse("");
    }

    private static Optional<Assignment> next(Workbook workbook) {
        return Course.ASSIGNMENTS.stream()
                .filter(assignment -> !workbook.isSolved(assignment))
                .findFirst();
    }

    private static Entry entry(
            Workbook workbook, Assignment assignment, @Nullable String grade, @Nullable List<String> hints) {
        return new Entry(
                assignment.number,
                assignment.title,
                workbook.isSolved(assignment),
                workbook.shown(assignment).toString(),
                grade,
                hints);
    }
}

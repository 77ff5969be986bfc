package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.exercise.internal.rubric.Grade.Status;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scores of a class. As JSON it is what {@code grade --json} prints. */
public record GradeSheet(List<Student> students) {
    private static final int WIDEST_NAME = 22;

    /** One row. Every row has the same exercises. */
    public record Student(String name, List<Scored> exercises) {
        int score() {
            return exercises.stream().mapToInt(Scored::score).sum();
        }
    }

    /** One cell. {@code grade} is what the student would be told, without its stories. */
    public record Scored(int number, boolean solved, int score, int outOf, Status status, String grade) {
        static Scored of(Assignment exercise, Grade grade) {
            return new Scored(
                    exercise.number, grade.solved(), grade.score(), Grade.OUT_OF, grade.status(), grade.text());
        }

        private boolean needsALook() {
            return !solved && status != Status.NOT_SOLVED && status != Status.MISSING;
        }

        private String cell() {
            return status == Status.MISSING
                    ? "-"
                    : !needsALook() ? String.valueOf(score) : score > 0 ? score + "!" : "!";
        }
    }

    /** A table, and under it why each answer that could not be judged was not. */
    public String text() {
        TextTable<Student> table = new TextTable<>(students).words("student", student -> shortened(student.name));
        List<Scored> first = students.get(0).exercises;
        for (int i = 0; i < first.size(); i++) {
            int column = i;
            table.figures(
                    "%2s".formatted(first.get(i).number),
                    student -> student.exercises.get(column).cell());
        }
        table.figures("of " + first.size() * Grade.OUT_OF, Student::score);
        List<String> parts = new ArrayList<>(List.of(
                table.toString(),
                "Each exercise has " + Grade.OUT_OF + " points. A - is a missing answer, and a ! is explained below."));
        for (Student student : students) {
            student.exercises.stream()
                    .filter(Scored::needsALook)
                    .forEach(result -> parts.add(explanation(student, result)));
        }
        return String.join("\n\n", parts);
    }

    private static String explanation(Student student, Scored result) {
        String reason = result.grade
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("Exercise " + result.number + ","))
                .filter(line -> !line.endsWith("compile:") && !line.endsWith("allowed:"))
                .limit(3)
                .collect(Collectors.joining("\n"));
        return PlainText.paragraph(
                        "", PlainText.line(student.name) + ", exercise " + result.number + ": " + result.status)
                + "\n" + PlainText.paragraph("  ", reason);
    }

    /** Names in one class often differ only at their ends. */
    private static String shortened(String name) {
        int[] points = PlainText.line(name).codePoints().toArray();
        int half = WIDEST_NAME / 2 - 1;
        return points.length <= WIDEST_NAME
                ? PlainText.line(name)
                : new String(points, 0, half) + ".." + new String(points, points.length - half, half);
    }

    /** A row for each student, as RFC 4180 has it. */
    public String csv() {
        StringBuilder csv = new StringBuilder();
        csv.append(
                row("student", students.get(0).exercises.stream().map(result -> "exercise " + result.number), "total"));
        for (Student student : students) {
            csv.append(row(asText(student.name), student.exercises.stream().map(Scored::score), student.score()));
        }
        // Excel takes a file for UTF-8 only if it has a byte-order mark, and some scripts trip over one.
        return (csv.chars().allMatch(letter -> letter < 128) ? "" : "\uFEFF") + csv;
    }

    private static String row(String first, Stream<?> cells, Object last) {
        return cells.map(String::valueOf).collect(Collectors.joining(",", first + ",", "," + last + "\r\n"));
    }

    /** The apostrophe keeps a spreadsheet from running "=1+1" as a formula, and from making 7 of "007". */
    private static String asText(String name) {
        String text = Character.isLetter(name.codePointAt(0)) ? name : "'" + name;
        return '"' + text.replace("\"", "\"\"") + '"';
    }
}

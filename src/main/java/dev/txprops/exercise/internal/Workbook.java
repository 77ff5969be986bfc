package dev.txprops.exercise.internal;

import dev.txprops.exercise.internal.answer.AnswerFile;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.io.internal.SafeFiles;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The exercises of one checkout, and how far the learner has got. Progress is kept under {@code target}. */
public final class Workbook {
    private static final String FOLDER = "src/test/exercises";
    /** A comment that begins "Hint 1:", and the indented comment lines under it. */
    private static final Pattern HINT = Pattern.compile("(?m)^\\h*// Hint \\d+:(.*(?:\\R\\h*//\\h{2,}.*)*)");

    private final Path start;
    private final Path root;

    /** Finds the checkout that contains the folder {@code start}. */
    public Workbook(Path start) {
        this.start = start.toAbsolutePath();
        this.root = Stream.iterate(this.start, Objects::nonNull, Path::getParent)
                .filter(folder -> Files.isDirectory(folder.resolve(FOLDER)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "run exercises inside a checkout of txprops: there is no " + FOLDER + " here"));
    }

    /** The exercise's file, as the learner would type it. */
    public Path shown(Assignment assignment) {
        return start.relativize(file(assignment));
    }

    /** Whether the file passed, as it now stands. */
    public boolean isSolved(Assignment assignment) {
        Path passed = state(assignment, "passed");
        return Files.exists(passed)
                && Files.exists(file(assignment))
                && read(passed).equals(read(file(assignment)));
    }

    public Grade grade(Assignment assignment) {
        String source = read(file(assignment));
        PrintStream out = System.out;
        // What a learner prints to debug must not land in the JSON.
        System.setOut(System.err);
        try {
            Grade grade = assignment.grade(shown(assignment).toString(), source, Assignment.Detail.WITH_STORIES);
            SafeFiles.write(state(assignment, "passed"), grade.solved() ? source : "not solved");
            return grade;
        } finally {
            System.setOut(out);
        }
    }

    /** Every hint in the file, the gentlest first. */
    public List<String> hints(Assignment assignment) {
        return HINT.matcher(read(file(assignment)))
                .results()
                .map(hint -> hint.group(1).replaceAll("\\R\\h*//\\h+", " ").strip())
                .toList();
    }

    /** Reveals one more hint, if there is one, and returns all that are revealed. */
    public List<String> revealHint(Assignment assignment) {
        Path state = state(assignment, "hints");
        long seen = Files.exists(state) ? read(state).lines().count() : 0;
        List<String> revealed = hints(assignment).stream().limit(seen + 1).toList();
        SafeFiles.write(state, String.join("\n", revealed));
        return revealed;
    }

    private Path file(Assignment assignment) {
        return root.resolve(FOLDER).resolve(assignment.className() + ".java");
    }

    private Path state(Assignment assignment, String kind) {
        return root.resolve("target/exercises").resolve(assignment.className() + "." + kind);
    }

    private String read(Path file) {
        return AnswerFile.read(file, start.relativize(file).toString());
    }
}

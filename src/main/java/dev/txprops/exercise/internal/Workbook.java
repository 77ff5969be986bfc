package dev.txprops.exercise.internal;

import dev.txprops.exercise.internal.answer.AnswerFile;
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
    public Path shown(Assignment task) {
        return start.relativize(file(task));
    }

    /** Whether the file passed, as it now stands. */
    public boolean isSolved(Assignment task) {
        Path passed = state(task, "passed");
        return Files.exists(passed) && Files.exists(file(task)) && read(passed).equals(read(file(task)));
    }

    public Grade grade(Assignment task) {
        String source = read(file(task));
        PrintStream out = System.out;
        // What a learner prints to debug must not land in the JSON.
        System.setOut(System.err);
        try {
            Grade grade = task.grade(shown(task).toString(), source, Assignment.Detail.WITH_STORIES);
            SafeFiles.write(state(task, "passed"), grade.solved() ? source : "not solved");
            return grade;
        } finally {
            System.setOut(out);
        }
    }

    /** Every hint in the file, the gentlest first. */
    public List<String> hints(Assignment task) {
        return HINT.matcher(read(file(task)))
                .results()
                .map(hint -> hint.group(1).replaceAll("\\R\\h*//\\h+", " ").strip())
                .toList();
    }

    /** Reveals one more hint, if there is one, and returns all that are revealed. */
    public List<String> revealHint(Assignment task) {
        Path state = state(task, "hints");
        long seen = Files.exists(state) ? read(state).lines().count() : 0;
        List<String> revealed = hints(task).stream().limit(seen + 1).toList();
        SafeFiles.write(state, String.join("\n", revealed));
        return revealed;
    }

    private Path file(Assignment task) {
        return root.resolve(FOLDER).resolve(task.className() + ".java");
    }

    private Path state(Assignment task, String kind) {
        return root.resolve("target/exercises").resolve(task.className() + "." + kind);
    }

    private String read(Path file) {
        return AnswerFile.read(file, start.relativize(file).toString());
    }
}

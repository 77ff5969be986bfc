package dev.txprops.exercise.internal;

import dev.txprops.exercise.internal.rubric.Grade;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files of the exercises, for tests. */
public final class Sources {
    private Sources() {}

    public static String solution(int number) throws IOException {
        return Files.readString(Path.of("src/test/solutions", name(number)));
    }

    /** As git has it staged, so that a learner's work in progress does not count; as on disk where git has none. */
    static String startingPoint(int number) throws IOException, InterruptedException {
        String file = "src/test/exercises/" + name(number);
        Process git = new ProcessBuilder("git", "show", ":./" + file)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String staged = new String(git.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        return git.waitFor() == 0 ? staged : Files.readString(Path.of(file));
    }

    /** Makes {@code checkout} hold {@code source} as the learner's file. */
    public static Workbook write(Path checkout, int number, String source) throws IOException {
        Files.writeString(
                Files.createDirectories(checkout.resolve("src/test/exercises")).resolve(name(number)), source);
        return new Workbook(checkout);
    }

    /** Grades {@code source} as the command line does, but for the stories. */
    static Grade grade(int number, String source) {
        return assignment(number).grade(name(number), source, Assignment.Detail.MARKS_ONLY);
    }

    static Assignment assignment(int number) {
        return Course.assignment(String.valueOf(number));
    }

    private static String name(int number) {
        return assignment(number).className() + ".java";
    }
}

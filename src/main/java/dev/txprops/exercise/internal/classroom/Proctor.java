package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.Grade;
import dev.txprops.exercise.internal.Grade.Status;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.Jvm;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.Scratch;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts an {@link AnswerProcess} for each answer, holds it to its limits, and makes a grade of however it ends. */
final class Proctor {
    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with. */
    private static final int OUT_OF_MEMORY = 3;

    /** Uses the compiler, AssertJ, jqwik and SQLite, as most answers do. */
    private static final String REHEARSAL = """
            class Exercise05 implements dev.txprops.exercise.Exercise.Invariants<Object> {
                public void invariants(dev.txprops.sim.World world, Object system) {
                    world.always("a rehearsal", () -> org.assertj.core.api.Assertions.assertThat(1).isOne());
                }
            }
            """;

    private record Answer(int exercise, String source) {}

    private final Map<Answer, Grade> graded = new ConcurrentHashMap<>();
    private final Scratch folder;
    private final Classroom.Limits limits;
    private final Path sharedClasses;

    Proctor(Scratch folder, Classroom.Limits limits) {
        this.folder = folder;
        this.limits = limits;
        this.sharedClasses = folder.path().resolve("classes.jsa");
    }

    /** Has one JVM save the classes that it loaded, so that the rest start sooner. Not every JVM can. */
    void rehearse() throws IOException, InterruptedException {
        Grade grade = grade(Course.task("5"), REHEARSAL, List.of("-XX:ArchiveClassesAtExit=" + sharedClasses));
        if (grade.status() != Status.NOT_SOLVED) {
            Files.deleteIfExists(sharedClasses);
        }
    }

    /** The same text gets the same grade, so a starting point that many students left alone is graded once. */
    Grade grade(Assignment exercise, String source) throws IOException, InterruptedException {
        Answer answer = new Answer(exercise.number, source);
        Grade grade = graded.get(answer);
        if (grade == null) {
            List<String> sharing =
                    Files.exists(sharedClasses) ? List.of("-XX:SharedArchiveFile=" + sharedClasses) : List.of();
            grade = grade(exercise, source, sharing);
            graded.put(answer, grade);
        }
        return grade;
    }

    private Grade grade(Assignment exercise, String source, List<String> sharing)
            throws IOException, InterruptedException {
        try (Scratch desk = folder.inner()) {
            Files.writeString(desk.path().resolve(AnswerProcess.ANSWER), source);
            Process process = start(exercise, desk.path(), sharing);
            try {
                return process.waitFor(limits.seconds(), TimeUnit.SECONDS)
                        ? gradeOf(process, desk.path().resolve(AnswerProcess.GRADE))
                        : Grade.failed(
                                Status.OUT_OF_TIME,
                                "It was stopped after " + PlainText.count(limits.seconds(), "second") + ".");
            } finally {
                process.destroyForcibly().onExit().join();
            }
        }
    }

    private Process start(Assignment exercise, Path desk, List<String> sharing) throws IOException {
        List<String> options = new ArrayList<>(List.of(
                "-Xmx" + limits.megabytes() + "m", "-XX:+ExitOnOutOfMemoryError", "-XX:ActiveProcessorCount=1"));
        options.addAll(sharing);
        return Jvm.running(
                        AnswerProcess.class,
                        desk,
                        options,
                        String.valueOf(exercise.number),
                        desk.toString(),
                        String.valueOf(ProcessHandle.current().pid()))
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.DISCARD)
                .start();
    }

    private Grade gradeOf(Process ended, Path file) throws IOException {
        if (Files.exists(file)) {
            return Json.MAPPER.readValue(file.toFile(), Grade.class);
        }
        return ended.exitValue() == OUT_OF_MEMORY
                ? Grade.failed(Status.OUT_OF_MEMORY, "It needed more than " + limits.megabytes() + " MB.")
                : Grade.failed(Status.CRASHED, "Its JVM ended with code " + ended.exitValue() + " and no grade.");
    }
}

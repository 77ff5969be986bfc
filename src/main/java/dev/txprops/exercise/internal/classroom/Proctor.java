package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.exercise.internal.rubric.Grade.Status;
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
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Has each answer compiled and run in other JVMs, holds those to the limits, and makes a grade of however they end. */
final class Proctor implements AutoCloseable {
    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with. */
    private static final int OUT_OF_MEMORY = 3;

    /** Uses AssertJ, jqwik and SQLite, as most answers do. */
    private static final String REHEARSAL = """
            class Exercise05 implements dev.txprops.exercise.Exercise.Invariants<Object> {
                public void invariants(dev.txprops.sim.World world, Object system) {
                    world.always("a rehearsal", () -> org.assertj.core.api.Assertions.assertThat(1).isOne());
                }
            }
            """;

    private record Handed(int exercise, String source) {}

    private final Map<Handed, Grade> graded = new ConcurrentHashMap<>();
    private final Queue<Process> idleCompilers = new ConcurrentLinkedQueue<>();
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
        Grade grade = grade(Course.assignment("5"), REHEARSAL, List.of("-XX:ArchiveClassesAtExit=" + sharedClasses));
        if (grade.status() != Status.NOT_SOLVED) {
            Files.deleteIfExists(sharedClasses);
        }
    }

    /** The same text gets the same grade, so a starting point that many students left alone is graded once. */
    Grade grade(Assignment exercise, String source) throws IOException, InterruptedException {
        Handed answer = new Handed(exercise.number, source);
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
        try (Scratch scratch = folder.inner()) {
            AnswerFolder answer = new AnswerFolder(scratch.path());
            Files.writeString(answer.source(), source);
            Optional<Grade> refusal = compile(exercise, answer);
            return refusal.isPresent() ? refusal.get() : run(exercise, answer, sharing);
        }
    }

    private Optional<Grade> compile(Assignment exercise, AnswerFolder answer) throws IOException, InterruptedException {
        Process idle = idleCompilers.poll();
        Process compiler = idle != null
                ? idle
                : jvm(CompilerProcess.class, folder.path(), List.of()).start();
        boolean done = false;
        try {
            compiler.outputWriter()
                    .append(exercise.number + " " + answer.path().toUri() + "\n")
                    .flush();
            FutureTask<Boolean> reply =
                    new FutureTask<>(() -> compiler.inputReader().lines().anyMatch(CompilerProcess.DONE::equals));
            new Thread(reply, "txprops-compiler-reply").start();
            done = reply.get(limits.seconds(), TimeUnit.SECONDS);
            return done ? answer.grade() : Optional.of(died(compiler.waitFor()));
        } catch (TimeoutException slow) {
            return Optional.of(stopped());
        } catch (ExecutionException unreadable) {
            throw new IOException(unreadable);
        } finally {
            if (done) {
                idleCompilers.add(compiler);
            } else {
                end(compiler);
            }
        }
    }

    private Grade run(Assignment exercise, AnswerFolder answer, List<String> sharing)
            throws IOException, InterruptedException {
        Process process = jvm(AnswerProcess.class, answer.path(), sharing, exercise.number, answer.path())
                .redirectOutput(Redirect.DISCARD)
                .start();
        try {
            return process.waitFor(limits.seconds(), TimeUnit.SECONDS)
                    ? answer.grade().orElseGet(() -> died(process.exitValue()))
                    : stopped();
        } finally {
            end(process);
        }
    }

    private ProcessBuilder jvm(Class<?> main, Path temporary, List<String> sharing, Object... arguments) {
        List<String> options = new ArrayList<>(List.of(
                "-Xmx" + limits.megabytes() + "m", "-XX:+ExitOnOutOfMemoryError", "-XX:ActiveProcessorCount=1"));
        options.addAll(sharing);
        String[] all = Stream.concat(Stream.of(ProcessHandle.current().pid()), Stream.of(arguments))
                .map(String::valueOf)
                .toArray(String[]::new);
        return Jvm.running(main, temporary, options, all).redirectError(Redirect.DISCARD);
    }

    private Grade stopped() {
        return Grade.failed(
                Status.OUT_OF_TIME, "It was stopped after " + PlainText.count(limits.seconds(), "second") + ".");
    }

    private Grade died(int exitCode) {
        return exitCode == OUT_OF_MEMORY
                ? Grade.failed(Status.OUT_OF_MEMORY, "It needed more than " + limits.megabytes() + " MB.")
                : Grade.failed(Status.CRASHED, "Its JVM ended with code " + exitCode + " and no grade.");
    }

    private static void end(Process process) {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        idleCompilers.forEach(Proctor::end);
    }
}

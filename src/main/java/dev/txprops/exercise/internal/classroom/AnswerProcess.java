package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.Assignment.Detail;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.Grade;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * The JVM that grades one answer, in a folder of its own. The grade goes to a file there, so nothing that the answer
 * prints can pass for it. It does not outlive its parent, however that dies.
 */
final class AnswerProcess {
    static final String ANSWER = "answer.java";
    static final String GRADE = "grade.json";

    private AnswerProcess() {}

    /** Takes the number of the exercise, the folder, and the process id of the parent. */
    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] arguments) throws IOException {
        ProcessHandle.of(Long.parseLong(arguments[2]))
                .map(ProcessHandle::onExit)
                .orElse(CompletableFuture.completedFuture(ProcessHandle.current()))
                .thenRun(() -> Runtime.getRuntime().halt(1));
        Assignment exercise = Course.task(arguments[0]);
        Path folder = Path.of(arguments[1]);
        Grade grade = exercise.grade(
                exercise.className() + ".java", Files.readString(folder.resolve(ANSWER)), Detail.MARKS_ONLY);
        SafeFiles.write(folder.resolve(GRADE), Json.write(grade));
        // The answer may have left a thread running.
        System.exit(0);
    }
}

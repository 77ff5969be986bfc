package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment.Detail;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.answer.AnswerClasses;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/** The JVM that runs and grades one compiled answer. */
final class AnswerProcess {
    private AnswerProcess() {}

    /** Takes the process id of the parent, the number of the exercise, and the folder. */
    public static void main(String[] arguments) throws IOException {
        endWithParent(arguments[0]);
        AnswerFolder folder = new AnswerFolder(Path.of(arguments[2]));
        folder.write(Course.assignment(arguments[1]).grade(AnswerClasses.load(folder.classes()), Detail.MARKS_ONLY));
        // The answer may have left a thread running.
        System.exit(0);
    }

    /** However the parent dies, this JVM does not outlive it. */
    @SuppressWarnings("FutureReturnValueIgnored")
    static void endWithParent(String processId) {
        ProcessHandle.of(Long.parseLong(processId))
                .map(ProcessHandle::onExit)
                .orElse(CompletableFuture.completedFuture(ProcessHandle.current()))
                .thenRun(() -> Runtime.getRuntime().halt(1));
    }
}

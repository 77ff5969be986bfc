package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.answer.AnswerCompiler;
import dev.txprops.exercise.internal.answer.AnswerCompiler.Compilation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A JVM that compiles one answer after another, as javac is ten times quicker once it is warm. It runs none of their
 * code. It is not the parent's JVM, because a few lines of Java can keep javac busy for ever.
 */
final class CompilerProcess {
    static final String DONE = "done";

    private CompilerProcess() {}

    /**
     * Takes the process id of the parent. Each line of input has the number of an exercise and the URI of a folder. A line
     * of output says that the folder now has the classes, or the grade of an answer that is refused.
     */
    public static void main(String[] arguments) throws IOException {
        AnswerProcess.endWithParent(arguments[0]);
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try (AnswerCompiler compiler = new AnswerCompiler()) {
            for (String request = requests.readLine(); request != null; request = requests.readLine()) {
                String[] parts = request.split(" ", 2);
                Assignment exercise = Course.assignment(parts[0]);
                AnswerFolder folder = new AnswerFolder(Path.of(URI.create(parts[1])));
                Compilation compilation =
                        compiler.compile(exercise.className() + ".java", Files.readString(folder.source()));
                exercise.refusal(compilation).ifPresent(folder::write);
                compilation.classes().save(folder.classes());
                System.out.println(DONE);
            }
        }
    }
}

package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.rubric.Grade;
import dev.txprops.exercise.internal.rubric.Grade.Status;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The files through which one answer goes to the JVMs that compile and run it. Nothing that it prints can pass for a grade. */
record AnswerFolder(Path path) {
    Path source() {
        return path.resolve("answer.java");
    }

    Path classes() {
        return path.resolve("answer.classes");
    }

    /** Plain lines, because starting Jackson would add a tenth to the cost of each answer. */
    void write(Grade grade) {
        SafeFiles.write(gradeFile(), grade.status().name() + "\n" + grade.share() + "\n" + grade.text());
    }

    Optional<Grade> grade() throws IOException {
        if (!Files.exists(gradeFile())) {
            return Optional.empty();
        }
        String[] parts = Files.readString(gradeFile()).split("\n", 3);
        return Optional.of(new Grade(Status.valueOf(parts[0]), Double.parseDouble(parts[1]), parts[2]));
    }

    private Path gradeFile() {
        return path.resolve("grade.txt");
    }
}

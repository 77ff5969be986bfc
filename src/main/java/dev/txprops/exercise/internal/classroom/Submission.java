package dev.txprops.exercise.internal.classroom;

import dev.txprops.exercise.internal.Assignment;
import dev.txprops.exercise.internal.answer.AnswerFile;
import dev.txprops.io.internal.Input;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.SafeFiles;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What one student handed in: a folder, with the answers at any depth. */
public final class Submission {
    private final Path folder;
    private final List<Path> files = new ArrayList<>();
    private final List<String> unreadable = new ArrayList<>();

    private Submission(Path folder) throws IOException {
        this.folder = folder;
        // The dot makes the walk enter a student's folder that is itself a link.
        Files.walkFileTree(folder.resolve("."), new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path inside, BasicFileAttributes attributes) {
                // A copy of the project brings the reference solutions with it.
                return inside.endsWith("test/solutions") || (!inside.endsWith(".") && isHidden(inside))
                        ? FileVisitResult.SKIP_SUBTREE
                        : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (Files.isRegularFile(file) && isAnswer(file, "\\d+")) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFileFailed(Path file, IOException failure) {
                unreadable.add("cannot read " + shown(file) + ": " + SafeFiles.reason(failure));
                return FileVisitResult.CONTINUE;
            }
        });
        files.sort(null);
    }

    /** One for each folder in {@code course}, in order of name. */
    public static List<Submission> in(Path course) throws IOException {
        Input.require(Files.isDirectory(course), course + " is not a folder");
        List<Submission> all = new ArrayList<>();
        for (Path entry : entries(course)) {
            if (Files.isDirectory(entry)) {
                all.add(new Submission(entry));
            }
        }
        Input.require(
                all.stream().anyMatch(submission -> !submission.files.isEmpty()),
                course + " must have a folder for each student, with files such as Exercise01.java inside");
        return all;
    }

    /** The files that lie beside the students' folders, such as an archive that was never unpacked. */
    public static List<String> strays(Path course) throws IOException {
        return entries(course).stream()
                .filter(entry -> !Files.isDirectory(entry))
                .map(Submission::name)
                .toList();
    }

    /** How many answers it has. */
    int size() {
        return files.size();
    }

    String student() {
        return name(folder);
    }

    /**
     * The text of the answer to {@code exercise}, if there is one.
     *
     * @throws IllegalArgumentException if it cannot be read, or there are two that differ
     */
    Optional<String> answer(Assignment exercise) {
        Map<String, String> versions = new LinkedHashMap<>();
        for (Path file : files) {
            if (isAnswer(file, "0*" + exercise.number)) {
                versions.putIfAbsent(AnswerFile.read(file, shown(file)).replaceAll("\\r\\n?", "\n"), shown(file));
            }
        }
        Input.require(versions.size() < 2, String.join(" and ", versions.values()) + " differ; keep only one");
        Input.require(!versions.isEmpty() || unreadable.isEmpty(), String.join("; ", unreadable));
        return versions.keySet().stream().findFirst();
    }

    /** Downloads and learning platforms add to a name, as in "ann_Exercise01 (2).java". */
    private static boolean isAnswer(Path file, String number) {
        return file.getFileName().toString().matches("(?i)(?!\\.).*exercise[ _-]?" + number + "(\\D.*)?\\.java");
    }

    private static List<Path> entries(Path course) throws IOException {
        try (Stream<Path> entries = Files.list(course)) {
            return entries.filter(entry -> !isHidden(entry))
                    .sorted(Comparator.comparing(Submission::name, String.CASE_INSENSITIVE_ORDER)
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
        }
    }

    private static boolean isHidden(Path entry) {
        return entry.getFileName().toString().startsWith(".") || entry.endsWith("__MACOSX");
    }

    /** A URI keeps the letters that the locale of a bare server cannot spell. */
    private static String name(Path entry) {
        return entry.toUri().getPath().replaceFirst("(?s).*/([^/]+)/?", "$1");
    }

    private String shown(Path file) {
        return PlainText.line(folder.relativize(file).toString());
    }
}

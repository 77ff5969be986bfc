package dev.txprops.sim.internal.server;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a program that is installed on this machine. */
public final class Programs {
    /** A program that an IDE starts often lacks these on its PATH. */
    private static final List<String> USUAL = List.of("/opt/homebrew/bin", "/usr/local/bin", "/usr/sbin", "/sbin");

    /** Puts 15 before 9.6. */
    private static final Comparator<Path> NEWEST_FIRST = Comparator.comparing(
            (Path folder) -> Pattern.compile("\\d+")
                    .matcher(folder.toString())
                    .replaceAll(number -> "%9s".formatted(number.group())),
            Comparator.reverseOrder());

    private Programs() {}

    /** Looks on the PATH, then in {@code folders}, then in the usual places. In a folder, * stands for any version. */
    public static Optional<Path> find(String name, String... folders) {
        Stream<Path> onPath = Stream.of(
                        Objects.requireNonNullElse(System.getenv("PATH"), "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> new File(folder).getAbsoluteFile().toPath());
        Stream<Path> elsewhere =
                Stream.concat(Stream.of(folders), USUAL.stream()).flatMap(Programs::matching);
        return Stream.concat(onPath, elsewhere)
                .map(folder -> folder.resolve(name))
                .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program))
                .findFirst();
    }

    private static Stream<Path> matching(String folder) {
        int star = folder.indexOf('*');
        if (star < 0) {
            return Stream.of(Path.of(folder));
        }
        int from = folder.lastIndexOf('/', star) + 1;
        int to = (folder + "/").indexOf('/', star);
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> versions =
                Files.newDirectoryStream(Path.of(folder.substring(0, from)), folder.substring(from, to))) {
            versions.forEach(version -> found.add(Path.of(version + folder.substring(to))));
        } catch (IOException notInstalledHere) {
            return Stream.empty();
        }
        return found.stream().sorted(NEWEST_FIRST);
    }
}

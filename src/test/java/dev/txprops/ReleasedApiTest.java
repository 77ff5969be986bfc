package dev.txprops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.jqwik.Scenario;
import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.filter.JavadocLikePackageFilter;
import japicmp.model.AccessModifier;
import japicmp.model.JApiBehavior;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import japicmp.model.JApiField;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarInputStream;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A program written against the last release still compiles and links. That release is built from git's history. */
@Tag("full")
class ReleasedApiTest {
    private static final String RELEASE = "5b99c64";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    /** These break only those who implement the interface. */
    private static final Set<JApiCompatibilityChangeType> ADDITIONS = Set.of(
            JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE,
            JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE);

    @TempDir
    static Path folder;

    private static File released;

    @BeforeAll
    static void buildTheRelease() throws Exception {
        Process git = new ProcessBuilder("git", "archive", "--format=zip", RELEASE + ":src/main/java")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> javac = new ArrayList<>(List.of("-cp", CLASS_PATH, "-d", folder + "/classes"));
        try (JarInputStream archive = new JarInputStream(git.getInputStream())) {
            for (JarEntry entry = archive.getNextJarEntry(); entry != null; entry = archive.getNextJarEntry()) {
                Path file = folder.resolve(entry.getName());
                if (entry.isDirectory()) {
                    Files.createDirectories(file);
                } else {
                    Files.copy(archive, file);
                    javac.add(file.toString());
                }
            }
        }
        assertThat(git.waitFor())
                .as("git's exit code; the clone must reach back to commit " + RELEASE)
                .isZero();
        run("javac", javac.toArray(String[]::new));
        released = jar("released", folder.resolve("classes"));
    }

    @Test
    void nothingPublicIsRemovedOrChanged() throws Exception {
        Path classes = Path.of(Scenario.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());

        assertThat(breaks(jar("current", classes))).isEmpty();
    }

    @Test
    void aRemovedMethodIsNoticed() throws IOException {
        assertThat(breaks(edited("jqwik/Result", "long runs();", "")))
                .containsExactly("dev.txprops.jqwik.Result.runs: METHOD_REMOVED");
    }

    @Test
    void aNewMethodBreaksOnlyAnInterfaceThatUsersImplement() throws IOException {
        assertThat(breaks(edited("jqwik/Result", "long runs();", "long runs(); int more();")))
                .isEmpty();
        assertThat(breaks(edited("jqwik/ScenarioProvider", "scenarios();", "scenarios(); int more();")))
                .isNotEmpty();
    }

    /** The release, with one change to one of its files. */
    private static File edited(String type, String from, String to) throws IOException {
        Path work = Files.createTempDirectory(folder, "edited");
        Path original = folder.resolve("dev/txprops/" + type + ".java");
        Path source = Files.writeString(
                work.resolve(original.getFileName()), Files.readString(original).replace(from, to));
        Path jar = Files.copy(released.toPath(), work.resolve("edited.jar"));
        run("javac", "-cp", jar + File.pathSeparator + CLASS_PATH, "-d", work.toString(), source.toString());
        run("jar", "--update", "--file", jar.toString(), "-C", work.toString(), "dev");
        return jar.toFile();
    }

    private static List<String> breaks(File jar) throws IOException {
        JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
        options.getClassPathEntries().addAll(List.of(CLASS_PATH.split(File.pathSeparator)));
        options.setAccessModifier(AccessModifier.PROTECTED);
        options.getFilters().getExcludes().add(new JavadocLikePackageFilter("*.internal", false));
        List<String> breaks = new ArrayList<>();
        for (JApiClass type : new JarArchiveComparator(options)
                .compare(new JApiCmpArchive(released, RELEASE), new JApiCmpArchive(jar, "now"))) {
            if (type.getOldClass().isEmpty()) {
                continue;
            }
            boolean mayGrow = onlyWeImplement(type);
            for (JApiCompatibility part : parts(type)) {
                part.getCompatibilityChanges().stream()
                        .filter(change -> !change.isBinaryCompatible() || !change.isSourceCompatible())
                        .map(JApiCompatibilityChange::getType)
                        .filter(change -> !(mayGrow && ADDITIONS.contains(change)))
                        .forEach(change -> breaks.add(type.getFullyQualifiedName() + name(part) + ": " + change));
            }
        }
        return breaks;
    }

    private static List<JApiCompatibility> parts(JApiClass type) {
        return Stream.of(
                        List.of(type, type.getSuperclass()),
                        type.getInterfaces(),
                        type.getConstructors(),
                        type.getMethods(),
                        type.getFields())
                .<JApiCompatibility>flatMap(List::stream)
                .toList();
    }

    private static String name(JApiCompatibility part) {
        return part instanceof JApiBehavior method
                ? "." + method.getName()
                : part instanceof JApiField field ? "." + field.getName() : "";
    }

    /** The release's own Javadoc makes that promise. */
    private static boolean onlyWeImplement(JApiClass type) throws IOException {
        Path source = folder.resolve(type.getFullyQualifiedName().replace('.', '/') + ".java");
        return Files.exists(source)
                && Files.readString(source).replaceAll("[\\s*]+", " ").contains("Only txprops implements");
    }

    private static File jar(String name, Path classes) {
        Path jar = folder.resolve(name + ".jar");
        run("jar", "--create", "--file", jar.toString(), "-C", classes.toString(), "dev");
        return jar.toFile();
    }

    private static void run(String tool, String... arguments) {
        assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments))
                .as("the exit code of " + tool)
                .isZero();
    }
}

package dev.txprops.report.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** The build tool of the working folder, which decides where our files go and which command reruns a test. */
public enum Build {
    MAVEN("target"),
    GRADLE("build"),
    NONE("target");

    private final Path output;

    Build(String output) {
        this.output = Path.of(output);
    }

    public static Build here() {
        // Gradle says so in its test processes, also where a pom.xml lies beside its script.
        if (System.getProperty("org.gradle.test.worker") != null) {
            return GRADLE;
        }
        return has("pom.xml") ? MAVEN : has("build.gradle") || has("build.gradle.kts") ? GRADLE : NONE;
    }

    /** Whether the working folder is a checkout of txprops itself. */
    public static boolean isCheckout() {
        return has("src/main/java/dev/txprops");
    }

    private static boolean has(String file) {
        return Files.exists(Path.of(file));
    }

    /** The folder that version control already ignores. */
    public Path output() {
        return output;
    }

    public Path counterexamples() {
        return this == NONE || isCheckout() ? Path.of("reports", "latest") : output.resolve("txprops");
    }

    /**
     * The command that runs one case, once, inside a test.
     *
     * @param testClass its binary name
     * @param replay a token or a file
     */
    public String debug(String testClass, String method, String replay) {
        if (this == GRADLE) {
            // Gradle passes its environment on to the tests, but not its system properties.
            return "TXPROPS_REPLAY=%s %s test --rerun --tests %s"
                    .formatted(Reports.quoted(replay), gradle(), Reports.quoted(testClass + "." + method));
        }
        String test = testClass.substring(testClass.lastIndexOf('.') + 1) + "#" + method;
        return "mvn test %s %s"
                .formatted(Reports.quoted("-Dtest=" + test), quotedForMaven("-Dtxprops.replay=" + replay));
    }

    /** PowerShell splits an argument with a dot unless it is quoted, and cmd knows only double quotes. */
    private static String quotedForMaven(String word) {
        return word.equals(Reports.quoted(word)) ? '"' + word + '"' : Reports.quoted(word);
    }

    /** A subproject's tests run in its own folder, and the wrapper lies in the root. */
    private static String gradle() {
        Path project = Path.of("").toAbsolutePath();
        return Stream.iterate(project, Objects::nonNull, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve("gradlew")))
                .findFirst()
                .map(root -> root.equals(project)
                        ? "./gradlew"
                        : "./gradlew -p "
                                + Reports.quoted(root.relativize(project).toString()))
                .orElse("gradle");
    }
}

package dev.txprops.io.internal;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Describes a short-lived JVM on this program's own Java and class path. */
public final class Jvm {
    private Jvm() {}

    /** Whatever {@code main} or SQLite's driver puts in a temporary folder goes to {@code temporary}. */
    public static ProcessBuilder running(Class<?> main, Path temporary, List<String> options, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                // A killed JVM would leave its performance counters behind in a file.
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + temporary,
                "--enable-native-access=ALL-UNNAMED"));
        command.addAll(options);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        // Options meant for this JVM, such as a debugger's port, would clash in every child.
        builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        return builder;
    }
}

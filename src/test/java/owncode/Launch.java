package owncode;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process that has ended, and all that it printed. */
record Launch(int exitCode, String output) {
    private static final int MOST_MINUTES = 10;

    static Launch java(Path folder, String... arguments) throws IOException, InterruptedException {
        return of(
                folder, Path.of(System.getProperty("java.home"), "bin", "java").toString(), arguments);
    }

    static Launch of(Path folder, String program, String... arguments) throws IOException, InterruptedException {
        Path log = Files.createTempFile("launch", ".log");
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of(program), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(MOST_MINUTES, TimeUnit.MINUTES))
                    .as("%s has ended", program)
                    .isTrue();
            return new Launch(process.exitValue(), Files.readString(log).replace("\r\n", "\n"));
        } finally {
            process.destroyForcibly().waitFor();
            Files.delete(log);
        }
    }
}

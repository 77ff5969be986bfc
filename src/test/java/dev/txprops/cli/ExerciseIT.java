package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.exercise.internal.Sources;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar is all the class path that an exercise gets. */
class ExerciseIT {
    @Test
    void theJarCompilesAndGradesFromAFolderInsideTheCheckout(@TempDir Path checkout) throws Exception {
        Sources.write(checkout, 2, Sources.solution(2));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String jar = Path.of("target/txprops-cli.jar").toAbsolutePath().toString();
        Process process = new ProcessBuilder(java, "-jar", jar, "exercise", "2")
                .directory(checkout.resolve("src").toFile())
                .redirectErrorStream(true)
                .start();
        String printed = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(printed).isZero();
        assertThat(printed).startsWith("Exercise 2, Reach the race: solved");
    }
}

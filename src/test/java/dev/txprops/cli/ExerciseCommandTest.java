package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.txprops.exercise.internal.Course;
import dev.txprops.exercise.internal.Sources;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ExerciseCommandTest {
    @TempDir
    Path checkout;

    @Test
    void anExerciseIsSolvedUntilItsFileChanges() throws IOException {
        String solution = Sources.solution(1);
        Sources.write(checkout, 1, "\uFEFF" + solution.replaceAll("\\R", "\r\n"));
        assertThat(run().out()).contains("0 of " + Course.ASSIGNMENTS.size() + " solved");
        assertThat(run("1").exitCode()).isZero();
        assertThat(run().out()).contains("1 of " + Course.ASSIGNMENTS.size() + " solved", "Exercise02.java");
        JsonNode listed = exercises("--json");
        assertThat(listed).hasSameSizeAs(Course.ASSIGNMENTS);
        assertThat(listed.get(0).required("number").asInt()).isOne();
        assertThat(listed.get(0).required("title").asText()).isEqualTo("Keep the limit");
        assertThat(listed.get(0).required("solved").asBoolean()).isTrue();

        Sources.write(checkout, 1, solution.replace("OrEqualTo", ""));
        assertThat(run().out()).contains("0 of " + Course.ASSIGNMENTS.size() + " solved");
    }

    @Test
    void whatTheLearnerPrintsStaysOutOfStandardOutput() throws IOException {
        Sources.write(checkout, 1, Sources.solution(1).replace("{\n    @Override", "{ { System.out.print(' '); }"));
        PrintStream real = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            assertThat(exercises("1", "--json").get(0).required("grade").asText())
                    .contains("Caught 3 of 3");
        } finally {
            System.setOut(real);
        }
        assertThat(printed.size()).isZero();
    }

    @Test
    void aCompileErrorIsTheCompilersOwnMessage() throws IOException {
        Sources.write(checkout, 3, "class Exercise03 {\n\tint x = nothing;\n}");
        Sources.write(checkout, 4, "class Renamed {}");
        CliCall answer = run("3");
        assertThat(answer.exitCode()).isOne();
        assertThat(answer.out()).contains("Exercise03.java:2: ", "int x = nothing;", "^");
        assertThat(run("4").out()).contains("must declare the class Exercise04");
    }

    @Test
    void hintsComeOneAtATimeEvenIfTheFileDoesNotCompile() throws IOException {
        Sources.write(checkout, 1, "class {\r\n// Hint 1: first\r\n//   half\r\n// Hint 2: second\r\n// no hint\r\n");
        assertThat(run("--hint").out()).contains("Hint 1 of 2: first half").doesNotContain("second");
        assertThat(run("01", "--hint").out())
                .contains("first half", "Hint 2 of 2: second")
                .doesNotContain("no hint");
        assertThat(exercises("1", "--hint", "--json").get(0).required("hints")).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "0, there is no exercise",
        "99, there is no exercise",
        "one, there is no exercise",
        "2, Exercise02.java: no such file"
    })
    void aWrongNumberOrAMissingFileIsOneLine(String number, String cause) throws IOException {
        Sources.write(checkout, 1, "");
        run(number).assertRefused(2, cause);
    }

    @Test
    void outsideACheckoutIsOneLine() {
        run().assertRefused(2, "inside a checkout");
        run("1").assertRefused(2, "inside a checkout");
    }

    private JsonNode exercises(String... arguments) throws IOException {
        return run(arguments).json().required("exercises");
    }

    private CliCall run(String... arguments) {
        CommandLine main = Main.commandLine();
        main.getSubcommands().get("exercise").<ExerciseCommand>getCommand().folder = checkout;
        return CliCall.to(
                main, Stream.concat(Stream.of("exercise"), Stream.of(arguments)).toArray(String[]::new));
    }
}

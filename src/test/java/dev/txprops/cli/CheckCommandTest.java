package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.txprops.catalogue.Catalogue;
import dev.txprops.jqwik.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckCommandTest {
    @TempDir
    Path out;

    @Test
    void listNamesEveryScenarioWithWhatToExpect() throws IOException {
        JsonNode scenarios = CliCall.with("list", "--json").json().required("scenarios");

        assertThat(scenarios)
                .allMatch(scenario -> !scenario.required("summary").asText().isBlank())
                .map(scenario -> scenario.required("name").asText())
                .isEqualTo(
                        new Catalogue().scenarios().stream().map(Scenario::name).toList());
        assertThat(scenarios)
                .map(scenario -> Stream.of("name", "expected", "needs")
                        .map(field -> scenario.required(field).asText())
                        .toList())
                .contains(
                        List.of("two-phase/durable", "holds", "null"), List.of("saga/dual-write", "falsified", "null"));
        assertThat(CliCall.with("list").out().lines()).isNotEmpty().allMatch(line -> line.length() <= 100);
    }

    @Test
    void jsonHasTheFieldsThatScriptsRelyOn() throws IOException {
        JsonNode document = check("watch/optimistic", "watch/silent-reconnect", "--seed", "4", "--json")
                .json();

        assertThat(document.required("seed").asLong()).isEqualTo(4);
        JsonNode holds = document.required("results").get(0);
        assertThat(holds.required("verdict").asText())
                .isEqualTo(holds.required("expected").asText())
                .isEqualTo("holds");
        assertThat(holds.required("runs").asInt()).isEqualTo(1000);
        assertThat(holds.required("millis").isIntegralNumber()).isTrue();
        assertThat(holds.required("counterexample").isNull()).isTrue();
        JsonNode found = document.required("results").get(1).required("counterexample");
        assertThat(Stream.of("invariant", "steps", "faults", "switches", "provedShortest")
                        .map(field -> found.required(field).asText()))
                .containsExactly("no limit overrun", "7", "1", "2", "true");
        assertThat(found.required("originalSteps").asInt()).isGreaterThanOrEqualTo(7);
        assertThat(Path.of(found.required("file").asText())).hasParent(out).isNotEmptyFile();
    }

    @Test
    void theSameSeedPrintsTheSameOnAnyNumberOfWorkers() {
        String alone =
                check("watch/expired-lease", "--seed", "9", "--workers", "1").out();

        assertThat(alone)
                .startsWith("seed 9")
                .contains("PAUSE")
                .isEqualTo(check("watch/expired-lease", "--seed", "9", "--workers", "4")
                        .out());
    }

    @Test
    void replayTellsTheStoryThatCheckTold() {
        String checked = check("WATCH/Check-Then-Act").out();

        CliCall replayed =
                CliCall.with("replay", out.resolve("watch-check-then-act.json").toString());

        assertThat(replayed.exitCode()).isZero();
        assertThat(checked).contains(replayed.out()).contains("Replay: ./txprops replay ");
    }

    @Test
    void aBrokenVariantThatSurvivesIsAFailure() {
        // This seed needs more runs than that to find the bug.
        CliCall call = check("watch/silent-reconnect", "--tries", "60", "--seed", "3");

        assertThat(call.exitCode()).isEqualTo(1);
        assertThat(call.out()).containsIgnoringWhitespaces("FAIL", "should break \"no limit overrun\"");
    }

    @Test
    void tooFewRunsToSeeEverythingAreInconclusive() {
        CliCall call = check("watch/optimistic", "--tries", "1", "--seed", "1");

        assertThat(call.exitCode()).isEqualTo(3);
        assertThat(call.out()).contains("inconclusive", "never seen");
    }

    @Test
    void anExhaustiveCheckSaysWhatItCovered() {
        CliCall call = check("watch/optimistic", "--exhaustive", "--faults", "0", "--seed", "1");

        assertThat(call.exitCode()).isZero();
        assertThat(call.out())
                .containsPattern(
                        "exhaustive, up to 0 faults and 200 steps: searched to the end in \\d+ runs of\\s+limit 1; client-1");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "watch/no-rewach | the nearest is watch/no-rewatch",
                "dual-write | the nearest is saga/dual-write",
                "--tries 0 | tries must be at least 1",
                "--workers -2 | workers must be from 1",
                "--seed many | 'many' is not a long",
                "--shard 3/2 | I from 1 to N",
                "--shard half | --shard takes I/N",
                "--time 10 | such as 90s",
                "--time -5m | such as 90s",
                "--faults 2 | needs --exhaustive",
                "--all saga | takes no names",
                "--colour | Unknown option",
                "--classpath nowhere | nowhere does not exist"
            })
    void aWrongCallGetsOneLine(String arguments, String cause) {
        check(arguments.split(" ")).assertRefused(2, cause);
    }

    @Test
    void aFolderThatCannotBeWrittenIsRefusedBeforeTheSearch() throws IOException {
        Path file = Files.createFile(out.resolve("file"));

        CliCall.with("check", "--out", file.toString()).assertRefused(2, "a file is in the way");
    }

    @Test
    void theStoryIsToldEvenIfItsFileCannotBeWritten() throws IOException {
        Files.createDirectories(out.resolve("watch-check-then-act.json/in-the-way"));

        CliCall call = check("watch/check-then-act");

        assertThat(call.out()).contains("is caught breaking \"no limit overrun\" in 4 steps", "INCR branch-1");
        assertThat(call.err()).startsWith("txprops: not saved: cannot write");
        assertThat(call.exitCode()).isEqualTo(2);
    }

    @Test
    void everyCommandHasHelpWithAnExample() {
        assertThat(Main.commandLine().getSubcommands().keySet())
                .isNotEmpty()
                .allSatisfy(command ->
                        assertThat(CliCall.with(command, "--help").out()).contains("Example", "txprops " + command));
    }

    private CliCall check(String... arguments) {
        return CliCall.with(Stream.concat(Stream.of("check", "--out", out.toString()), Stream.of(arguments))
                .toArray(String[]::new));
    }
}

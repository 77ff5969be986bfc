package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.io.internal.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LabCommandTest {
    private static final String SAGA_FIELDS = "failAt,completed,compensations,irreversible,corrections,sent";

    private static List<String> reference() throws IOException {
        try (InputStream csv = LabCommandTest.class.getResourceAsStream("/dev/txprops/lab/contention.csv")) {
            return new String(csv.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        }
    }

    static Stream<String> referenceRows() throws IOException {
        return reference().stream().skip(1);
    }

    @ParameterizedTest
    @MethodSource("referenceRows")
    void contentionReproducesTheReferenceRow(String row) throws IOException {
        String call = "contention --json --scheme %s --clients %s --branches %s --limit %s --jobs %s --think %s"
                + " --block %s --seed %s";

        assertThat(CliCall.lab(call.formatted((Object[]) row.split(",")))
                        .rows(reference().get(0)))
                .containsExactly(row);
    }

    @Test
    void contentionWithNoOptionGivesTheStandardTables() throws IOException {
        assertThat(CliCall.lab("contention --json").rows(reference().get(0)))
                .isEqualTo(reference().subList(1, 12));
    }

    @Test
    void contentionWithNoSchemeComparesAllThree() throws IOException {
        assertThat(CliCall.lab("contention --json --clients 3").rows("scheme,clients"))
                .containsExactly("atomic,3", "watch,3", "lock,3");
    }

    @Test
    void notifyingEarlyLeavesIrreversibleEffectsAndNotifyingLastDoesNot() throws IOException {
        assertThat(CliCall.lab("saga-order --json").rows("order," + SAGA_FIELDS))
                .containsExactly(
                        "reserve,notify,charge,count,1,0,0,0,0,0",
                        "reserve,notify,charge,count,2,1,1,0,0,0",
                        "reserve,notify,charge,count,3,2,1,1,1,2",
                        "reserve,notify,charge,count,4,3,2,1,1,2",
                        "reserve,charge,count,notify,1,0,0,0,0,0",
                        "reserve,charge,count,notify,2,1,1,0,0,0",
                        "reserve,charge,count,notify,3,2,2,0,0,0",
                        "reserve,charge,count,notify,4,3,3,0,0,0");
    }

    @Test
    void anOrderMayBeAnyOneInAnySpacingAndCase() throws IOException {
        assertThat(CliCall.with("lab", "saga-order", "--json", "--order", "Notify, count ,CHARGE,reserve")
                        .rows(SAGA_FIELDS))
                .containsExactly("1,0,0,0,0,0", "2,1,0,1,1,2", "3,2,1,1,1,2", "4,3,2,1,1,2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            contention                                     | atomic takes 480 ticks and has 86 overruns; watch takes 9.0 times as long and has no overrun
            contention                                     | 2.3 times with 32.
            contention                                     | Blocks of 16 ticks cause 73% of all waiting.
            contention --scheme watch --clients 2          | With 2 clients, watch takes 387 ticks and has no overrun.
            saga-order                                     | With notify as step 4, none of the 4 failures leaves
            saga-order --order notify,count,charge,reserve | With notify as step 1, 3 of the 4 failures leave
            """)
    void theClosingWordsFollowTheRows(String arguments, String words) {
        assertThat(CliCall.lab(arguments).out().replace('\n', ' ')).contains(words);
    }

    @Test
    void theTwoStylesDoTheSameWorkWithDifferentWiring() throws IOException {
        assertThat(CliCall.lab("saga-styles --json").rows("style,steps,sent,flowPlaces,references,changedOnInsert"))
                .containsExactly("orchestration,4,1,1,4,1", "choreography,4,1,4,6,2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"contention", "saga-order", "saga-styles"})
    void theManualShowsTheTablesAsTheyPrint(String lab) throws IOException {
        List<String> printed = CliCall.lab(lab).out().lines().toList();

        assertThat(printed).allMatch(line -> line.length() <= PlainText.WIDTH);
        assertThat(Files.readAllLines(Path.of("docs", "labs.md")))
                .containsSubsequence(
                        printed.stream().filter(line -> line.startsWith("  ")).toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            contention --clients 0                          | --clients must be at least 1, not 0
            contention --clients 10001                      | --clients must be at most 10000
            contention --clients many                       | is not an int
            contention --branches 0                         | --branches must be at least 1
            contention --limit 9                            | --limit 9 is below 10
            contention --jobs 0                             | --jobs must be at least 1
            contention --clients 10000 --jobs 1000000       | --clients times --jobs must be at most 1000000
            contention --think -1                           | --think must be at least 0
            contention --block 0                            | --block must be at least 1
            contention --seed 4294967296                    | --seed must be at most 4294967295
            contention --scheme mutex                       | but was 'mutex'
            contention --think 2147483647                   | the run needs over 20000000 ticks
            saga-order --order reserve,charge,count,email   | unknown step "email"
            saga-order --order reserve,charge,charge,notify | --order repeats charge
            saga-order --order reserve,charge               | --order lacks count,notify
            lock-window --participants 1                    | --participants must be at least 2
            lock-window --participants 9                    | --participants must be at most 8
            lock-window --book 4                            | --book must be at most 3
            lock-window --member 3                          | --member must be at least 4
            lock-window --slow-ms -1                        | --slow-ms must be at least 0
            lock-window --crash catalog                     | but was 'catalog'
            saga-order --order=                             | unknown step ""
            """)
    void badInputGetsOneLineThatNamesTheCause(String arguments, String cause) {
        CliCall.lab(arguments).assertRefused(Main.WRONG_CALL, cause);
    }
}

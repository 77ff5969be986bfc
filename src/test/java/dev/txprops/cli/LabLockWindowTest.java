package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.io.internal.PlainText;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The lab's exact figures, from one run of all its comparisons between real processes. */
@Tag("full")
class LabLockWindowTest {
    private static CliCall all;

    @BeforeAll
    static void runAllComparisons() {
        all = CliCall.lab("lock-window --json");
    }

    /** The named fields of the rows that have this crash and member. */
    private static List<String> rows(String crash, int member, String fields) throws IOException {
        String key = crash + "," + member + ",";
        return all.rows("crash,member," + fields).stream()
                .filter(row -> row.startsWith(key))
                .map(row -> row.substring(key.length()))
                .toList();
    }

    @Test
    void twoPhaseTakesTwiceTheRoundsAndMessages() throws IOException {
        assertThat(rows("none", 4, "mode,participants,rounds,messages,committed,rivals"))
                .containsExactly(
                        "sequential,2,1,2,2,40",
                        "two-phase,2,2,4,2,40",
                        "sequential,4,1,4,4,40",
                        "two-phase,4,2,8,4,40",
                        "sequential,8,1,8,8,40",
                        "two-phase,8,2,16,8,40",
                        "two-phase,2,2,4,2,40");
    }

    @Test
    void theLockWindowIsNeverUnderTheSlowVotersDelay() throws IOException {
        assertThat(all.json().get("rows")).isNotEmpty().allSatisfy(row -> {
            if (row.get("mode").asText().equals("sequential")) {
                assertThat(row.get("lockWindowMs").asLong()).isZero();
            } else {
                assertThat(row.get("lockWindowMs").asLong()).isGreaterThanOrEqualTo(400);
            }
        });
    }

    @Test
    void aMemberAtTheLimitSplitsASequentialLoanAndAbortsATwoPhaseOne() throws IOException {
        assertThat(rows("none", 5, "mode,messages,bookOnShelf,committed,partialCommit"))
                .containsExactly("sequential,2,false,1,true", "two-phase,3,true,0,false");
    }

    @Test
    void aDeadCoordinatorBlocksEveryRivalUntilAnOperatorResolvesIt() throws IOException {
        assertThat(rows(
                        "coordinator",
                        4,
                        "mode,inDoubt,heldConnections,bookOnShelf,rivals,blocked,blockedAfterResolve,partialCommit"))
                .containsExactly("sequential,0,0,false,10,0,0,false", "two-phase,2,2,true,10,10,0,false");
    }

    @Test
    void aSecondPrepareThatMeetsTheLockIsANoVote() {
        assertThat(all.out()).contains("A second loan of the book asks the catalog, which votes no.");
    }

    @Test
    void onlyTheDurableParticipantKeepsItsPromiseAcrossAKill() throws IOException {
        assertThat(rows("participant", 4, "participant,inDoubt,committed,partialCommit"))
                .containsExactly("volatile,1,1,true", "durable,2,2,false");
    }

    @Test
    void theOptionsChooseOneLoanAndTheStoryIsTold() {
        CliCall call = CliCall.lab(
                "lock-window --crash coordinator --participant durable --book 3 --member 6 --slow-ms 0 --participants 3");

        assertThat(call.exitCode()).as(call.err()).isZero();
        assertThat(call.out())
                .containsSubsequence(
                        "Book 3 to member 6, killing the coordinator (two-phase, durable)",
                        "service-3: 1 in doubt, 0 connections held",
                        "0 of 10 rival writes blocked",
                        "which votes no",
                        "service-3: 0 in doubt",
                        "Outcome: aborted.");
        assertThat(call.out().lines()).allMatch(line -> line.length() <= PlainText.WIDTH);
        assertThat(ProcessHandle.current().descendants())
                .noneMatch(process -> process.info().commandLine().orElse("").contains("txprops-lab-"));
    }
}

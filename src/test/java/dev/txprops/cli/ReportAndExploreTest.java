package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.report.internal.Findings;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportAndExploreTest {
    @TempDir
    Path folder;

    @Test
    void exploreTakesPipedCommands() {
        assertThat(explore(Findings.VERSION_1.toString(), "go 2\n1\nrun\n"))
                .contains("> go 2", "(your run)", "\"no limit overrun\" holds in this run");
    }

    @Test
    void exploreOpensACorrectScenarioByName() {
        assertThat(explore("two-phase/durable", "go 2\nrun\n"))
                .contains("LOST REQUEST: ", "every invariant holds in this run", "the clerk is told: COMMIT");
    }

    @Test
    void replayFoldsATransactionUnlessAskedForEveryStep() {
        String file = "src/test/resources/counterexamples/0.1.0/two-phase-timeout-abort.json";

        assertThat(CliCall.with("replay", file).out())
                .contains("4-7", "votes: loan-1 = ")
                .doesNotContain("INSERT");
        assertThat(CliCall.with("replay", file, "--full").out())
                .contains("BEGIN; INSERT")
                .doesNotContain("votes: loan-1 = ");
    }

    @Test
    void reportLeavesSomebodyElsesReadmeAlone() throws IOException {
        Path readme = Files.writeString(folder.resolve("README.md"), "mine");

        CliCall.with("report", "--out", folder.toString()).assertRefused(2, "README.md is not part of a gallery");

        assertThat(readme).hasContent("mine");
    }

    private static String explore(String source, String commands) {
        InputStream keyboard = System.in;
        System.setIn(new ByteArrayInputStream(commands.getBytes(StandardCharsets.UTF_8)));
        try {
            CliCall call = CliCall.with("explore", source);
            assertThat(call.exitCode()).as(call.err()).isZero();
            return call.out();
        } finally {
            System.setIn(keyboard);
        }
    }
}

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
        InputStream keyboard = System.in;
        System.setIn(new ByteArrayInputStream("go 2\n1\nrun\n".getBytes(StandardCharsets.UTF_8)));
        try {
            CliCall call = CliCall.with("explore", Findings.VERSION_1.toString());

            assertThat(call.exitCode()).as(call.err()).isZero();
            assertThat(call.out()).contains("> go 2", "(your run)", "\"no limit overrun\" holds in this run");
        } finally {
            System.setIn(keyboard);
        }
    }

    @Test
    void aCorrectScenarioHasNothingToExplore() {
        CliCall.with("explore", "watch/lock").assertRefused(2, "has no saved counterexample");
    }

    @Test
    void reportLeavesSomebodyElsesReadmeAlone() throws IOException {
        Path readme = Files.writeString(folder.resolve("README.md"), "mine");

        CliCall.with("report", "--out", folder.toString()).assertRefused(2, "README.md is not part of a gallery");

        assertThat(readme).hasContent("mine");
    }
}

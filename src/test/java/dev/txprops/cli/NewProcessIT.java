package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.registry.internal.Registry;
import dev.txprops.report.internal.Reports;
import dev.txprops.report.internal.Story;
import dev.txprops.search.internal.Progress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a process of its own can show. */
class NewProcessIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"saga/dual-write", "watch/expired-lease"})
    void aSavedFileReplaysToTheSameTrace(String name) throws Exception {
        Finding here = Checker.check(Registry.load(null).named(name), Settings.defaults(), Progress.SILENT)
                .finding();

        Process there = start("replay", Reports.save(folder, here).toString());

        assertThat(there.inputReader().lines())
                .containsExactlyElementsOf(Story.of(here).lines().toList());
        assertThat(there.waitFor()).isZero();
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no signal that lets a process tidy up")
    void anInterruptedSoakSumsUpAndLeavesNoFile() throws Exception {
        Process soak = start("check", "two-phase/durable", "--time", "1h", "--seed", "1", "--out", "out");
        assertThat(soak.inputReader().readLine()).isEqualTo("seed 1");

        soak.toHandle().destroy();

        assertThat(soak.inputReader().lines()).anyMatch(line -> line.startsWith("Interrupted. 1 scenario"));
        soak.waitFor();
        assertThat(folder)
                .isDirectoryNotContaining(path -> path.getFileName().toString().startsWith("txprops"));
    }

    private Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + folder,
                "-jar",
                Path.of("target/txprops-cli.jar").toAbsolutePath().toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
    }
}

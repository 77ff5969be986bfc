package dev.txprops.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** However the lock-window lab ends, its processes and files go with it. */
@Tag("full")
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class LabLeftoversTest {
    @TempDir
    Path temporary;

    private Process lab;
    private List<ProcessHandle> children = List.of();

    private void startLab(String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:-UsePerfData",
                "-Djava.io.tmpdir=" + temporary,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "lab",
                "lock-window"));
        command.addAll(List.of(options));
        lab = new ProcessBuilder(command).start();
        while (lab.isAlive() && !firstLoanHasBegun()) {
            Thread.sleep(20);
        }
        children = lab.descendants().toList();
        assertThat(children).as("janitor, coordinator, catalog, membership").hasSize(4);
    }

    private boolean firstLoanHasBegun() {
        return Stream.of(temporary.toFile().listFiles()).anyMatch(folder -> new File(folder, "log-2.db").exists());
    }

    @AfterEach
    void endWhatAFailedTestLeft() {
        lab.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void afterANormalEndWithAKillInIt() throws Exception {
        startLab("--crash", "participant", "--slow-ms", "2000");

        assertThat(lab.waitFor()).isZero();
        assertNothingIsLeft();
    }

    /** Ctrl-C signals every process of the lab at once; a JVM treats SIGTERM as it does SIGINT. */
    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "Java can only kill a process there, not signal it")
    void afterCtrlC() throws Exception {
        startLab("--slow-ms", "10000");

        lab.toHandle().destroy();
        children.forEach(ProcessHandle::destroy);

        assertThat(lab.waitFor()).isNotZero();
        assertNothingIsLeft();
    }

    @Test
    void afterItsOwnDeath() throws Exception {
        startLab("--slow-ms", "10000");

        lab.destroyForcibly().waitFor();
        while (children.stream().anyMatch(LabLeftoversTest::runs)) {
            Thread.sleep(20);
        }

        assertNothingIsLeft();
    }

    private void assertNothingIsLeft() {
        assertThat(children).noneMatch(LabLeftoversTest::runs);
        assertThat(temporary).isEmptyDirectory();
    }

    /** An orphan that has ended but is not yet reaped still counts as alive, though it has no command any more. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }
}

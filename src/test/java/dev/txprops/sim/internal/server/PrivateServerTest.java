package dev.txprops.sim.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.txprops.sim.Inconclusive;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class PrivateServerTest {
    @Test
    void closingEndsTheServerEvenIfItIsStoppedAndRemovesItsFolder() {
        Launch launch = new Launch("sleeper", List.of("sleep", "987"))
                .after(List.of("touch", "it's $HOME"))
                .stoppedBy("USR1")
                .unprivileged();
        PrivateServer server = PrivateServer.start(launch, () -> !sleepers().isEmpty());
        ProcessHandle sleeper = sleepers().get(0);
        assertThat(server.folder().resolve("it's $HOME")).exists();
        assertThat(sleeper.info().user()).get().isNotEqualTo("root");

        server.signal("STOP", sleeper.pid());
        server.close();

        assertThat(sleeper.isAlive()).isFalse();
        assertThat(server.folder()).doesNotExist();
    }

    @Test
    void aServerThatEndsOrWhoseSetupFailsIsReportedWithItsLog() {
        List<String> failing = List.of("sh", "-c", "echo no such $THING; exit 1");
        for (Launch launch : List.of(new Launch("toy", failing), new Launch("toy", List.of("true")).after(failing))) {
            assertThatThrownBy(() -> PrivateServer.start(launch.with("THING", "option"), () -> false))
                    .isInstanceOf(Inconclusive.class)
                    .hasMessage("cannot start a private toy: its log ends with\nno such option");
        }
    }

    @Test
    void theNewestVersionOfAProgramIsFound(@TempDir Path root) throws IOException {
        for (String version : List.of("9.6", "15", "12")) {
            Path bin = Files.createDirectories(root.resolve("toy@" + version + "/bin"));
            assertThat(Files.createFile(bin.resolve("txprops-toy")).toFile().setExecutable(true))
                    .isTrue();
        }
        assertThat(Programs.find("txprops-toy", root + "/none/*/bin", root + "/toy@*/bin"))
                .contains(root.resolve("toy@15/bin/txprops-toy"));
        assertThat(Programs.find("txprops-toy")).isEmpty();
    }

    private static List<ProcessHandle> sleepers() {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().commandLine().orElse("").endsWith("sleep 987"))
                .toList();
    }
}

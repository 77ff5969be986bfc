package dev.txprops.check.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.txprops.check.internal.Counterexample.SavedChoice;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Command;
import dev.txprops.search.internal.Progress;
import dev.txprops.sim.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every file that we write can be read back, and belongs to one scenario. */
class SavingTest {
    @TempDir
    Path folder;

    private static Counterexample of(String scenario, String workload, List<SavedChoice> choices) {
        return new Counterexample(
                Counterexample.FORMAT, 1, scenario, "x", List.of(), new TextNode(workload), choices, 0, false);
    }

    private Counterexample savedAndRead(Counterexample saved) {
        Path file = CounterexampleFile.in(folder, saved.scenario());
        CounterexampleFile.write(file, saved);
        return CounterexampleFile.read(file);
    }

    @Test
    void aHugeValueIsCutAndTheRunStillAgreesWithItsFile() {
        String huge = "v".repeat(5 << 20);
        Scenario<?> scenario = Scenario.of("own/huge", world -> {
            Keys redis = world.keys("redis");
            world.actor("writer", () -> redis.connect().send(new Command.Put("k", huge)));
            world.always("empty", () -> assertThat(redis.get("k")).isEmpty());
        });

        Finding finding = Checker.check(
                        Definition.of(scenario), Settings.defaults().withWorkers(1), Progress.SILENT)
                .finding();

        assertThat(finding.departure()).isZero();
        assertThat(savedAndRead(finding.saved())).isEqualTo(finding.saved());
        assertThat(folder.resolve("own-huge.json").toFile().length()).isLessThan(10_000);
    }

    @Test
    void aVeryLongRunKeepsItsChoicesButNotTheirText() {
        Counterexample run =
                of("own/long", "", Collections.nCopies(10_000, new SavedChoice("a", "step", "s".repeat(1_000))));

        assertThat(savedAndRead(run).schedule()).isEqualTo(run.schedule());
    }

    @Test
    void aWorkloadThatNoFileCouldHoldIsNotSaved() {
        assertThatThrownBy(() -> savedAndRead(of("own/big", "w".repeat(9 << 20), List.of())))
                .hasMessageContaining("over the limit of 8 MB");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void namesWithOneStemGetFilesOfTheirOwn() {
        List<String> names = List.of("c/a-b", "c-a/b", "c-a-b");
        names.forEach(name -> savedAndRead(of(name, "", List.of())));
        names.forEach(name -> savedAndRead(of(name, "", List.of())));

        assertThat(folder.toFile().list()).containsOnly("c-a-b.json", "c-a-b.2.json", "c-a-b.3.json");
        assertThat(names)
                .map(name -> CounterexampleFile.read(CounterexampleFile.in(folder, name))
                        .scenario())
                .isEqualTo(names);
    }

    @Test
    void aSmallFileOfMillionsOfValuesIsRefusedBeforeItIsBuilt() throws IOException {
        Path file = Files.writeString(folder.resolve("a.json"), "[" + "{},".repeat(2_500_000) + "{}]");

        assertThatThrownBy(() -> CounterexampleFile.read(file)).hasMessageContaining("holds more values than");
    }
}

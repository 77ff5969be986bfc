package dev.txprops.gallery.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Verdict;
import dev.txprops.jqwik.Scenario;
import dev.txprops.registry.internal.Registry;
import dev.txprops.report.internal.Findings;
import dev.txprops.report.internal.Reports;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GalleryTest {
    private static final String STALE = "The gallery in reports/ is stale. Run ./txprops report and commit the result.";

    @TempDir
    Path folder;

    /** Replays the committed counterexamples, and takes the counts of the searches as they are. */
    @Test
    void theCommittedGalleryIsWhatTodaysCodeDraws() throws IOException {
        List<Definition> scenarios = Registry.load(null).select(List.of());
        List<Survey> surveys = new GalleryFolder(Reports.GALLERY).surveys();
        assertThat(surveys.stream().map(Survey::scenario))
                .as(STALE)
                .containsExactlyElementsOf(
                        scenarios.stream().map(Definition::name).toList());

        List<Exhibit> exhibits = new ArrayList<>();
        for (int i = 0; i < scenarios.size(); i++) {
            Definition scenario = scenarios.get(i);
            exhibits.add(new Exhibit(
                    scenario, surveys.get(i), scenario.expected() == Verdict.HOLDS ? null : replayed(scenario)));
        }

        assertCommitted(new Gallery(exhibits).files());
    }

    @Test
    @Tag("full")
    void aFreshSearchGivesTheCommittedBytes() throws IOException {
        List<Checked> results = Gallery.search(Registry.load(null).select(List.of()), checked -> {});

        assertThat(results).allMatch(Checked::isAsExpected);
        assertCommitted(Gallery.of(results).files());
    }

    @Test
    void everyPageIsSmallAndNoFileHoldsAnAddressOrALineNumber() throws IOException {
        assertThat(contentOf(Reports.GALLERY)).isNotEmpty().allSatisfy((name, content) -> {
            assertThat(content.getBytes(StandardCharsets.UTF_8).length).as(name).isLessThan(300_000);
            assertThat(content)
                    .as(name)
                    .doesNotContain(
                            "://", ".java:", Path.of("").toAbsolutePath().toString());
        });
    }

    @Test
    void aNewGalleryRemovesOnlyItsOwnOutdatedFiles() throws IOException {
        GalleryFolder gallery = new GalleryFolder(folder);
        gallery.write(searched(Registry.load(null).scenario("watch/blind-increment")));
        Files.writeString(folder.resolve("mine.json"), "mine");

        gallery.requireWritable();
        gallery.write(searched(Registry.load(null).scenario("watch/check-then-act")));

        assertThat(contentOf(folder))
                .containsOnlyKeys(
                        "README.md",
                        "index.html",
                        "searches.json",
                        "mine.json",
                        "watch-check-then-act.json",
                        "watch-check-then-act.html");
    }

    @Test
    void namesAndValuesStayTextInTheIndexAndTheReadme() {
        Map<String, String> files = searched(Findings.nasty()).files();

        assertThat(files.get("index.html")).contains("&lt;img").doesNotContain("<img", "\033");
        assertThat(files.get("README.md")).contains("\\<img", "\\|\\*").doesNotContainPattern("(?<!\\\\)<(?!br>)|\033");
    }

    private static Gallery searched(Scenario<?> scenario) {
        return Gallery.of(Gallery.search(List.of(Definition.of(scenario)), checked -> {}));
    }

    /** With its file made anew from the run, so that a changed step or message shows as a difference. */
    private static Finding replayed(Definition scenario) {
        Path file = Reports.GALLERY.resolve(CounterexampleFile.stem(scenario.name()) + ".json");
        assertThat(file).as(STALE).exists();
        try (Simulator simulator = new Simulator()) {
            Counterexample saved = CounterexampleFile.read(file);
            Finding run = scenario.replay(simulator, saved);
            assertThat(run.recurs()).as("%s no longer fails. %s", file, STALE).isTrue();
            return scenario.replay(
                    simulator,
                    Counterexample.of(
                            scenario.name(),
                            scenario.breaks(),
                            run.workload().value(),
                            run.trace(),
                            saved.originalSteps(),
                            saved.provedShortest()));
        } catch (IllegalArgumentException | Inconclusive outdated) {
            throw new AssertionError(outdated.getMessage() + ". " + STALE, outdated);
        }
    }

    private static void assertCommitted(Map<String, String> expected) throws IOException {
        Map<String, String> committed = contentOf(Reports.GALLERY);

        assertThat(expected.keySet().stream().filter(name -> !expected.get(name).equals(committed.get(name))))
                .as(STALE + " These files differ")
                .isEmpty();
    }

    private static Map<String, String> contentOf(Path folder) throws IOException {
        Map<String, String> content = new TreeMap<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(path -> path.toString().matches(".*\\.(json|html|md)"))
                    .toList()) {
                content.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return content;
    }
}

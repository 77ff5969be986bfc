package owncode;

import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static owncode.Checks.counterexample;
import static owncode.Checks.holds;
import static owncode.Checks.oneLine;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Settings;
import dev.txprops.jqwik.Scenario;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.Progress;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial shows real code, and that code does what the tutorial says. */
class TutorialTest {
    private final ClassLoader usualLoader = Thread.currentThread().getContextClassLoader();

    @AfterEach
    void restoreTheLoader() {
        Thread.currentThread().setContextClassLoader(usualLoader);
    }

    @Test
    void everySnippetIsPartOfAFileThatIsCompiledAndRun() throws IOException {
        List<String> sources = new ArrayList<>(List.of(oneLine(Files.readString(Tutorial.PROJECT.resolve("pom.xml")))));
        for (Path folder : List.of(Tutorial.PROJECT.resolve("src"), Path.of("src/test/java/owncode"))) {
            for (Path file : Tutorial.filesIn(folder)) {
                sources.add(oneLine(Files.readString(file)));
            }
        }
        for (String language : List.of("java", "xml")) {
            assertThat(Tutorial.blocks(language))
                    .filteredOn(snippet -> sources.stream().noneMatch(source -> source.contains(oneLine(snippet))))
                    .isEmpty();
        }
    }

    @Test
    void theWholeTestIsUnderFortyLines() throws IOException {
        assertThat(Files.readAllLines(Tutorial.PROJECT.resolve("src/test/java/shop/CheckoutTest.java")))
                .hasSizeLessThan(40);
    }

    @Test
    void theBugIsFoundTheFixHoldsAndTwoMoreFaultsBreakIt(@TempDir Path project) throws IOException {
        Tutorial.copy(Tutorial.PROJECT, project, "src");
        Path pinned = project.resolve("src/test/resources/lost-reply.json");
        Scenario<?> buggy = compiled(project, "buggy");
        assertThat(counterexample(buggy)).startsWith(oneLine(Tutorial.story()));
        assertThatThrownBy(() -> buggy.replay(pinned)).hasMessageContaining(Tutorial.story());

        Tutorial.applyFix(project);
        Scenario<?> fixed = compiled(project, "fixed");
        holds(fixed);
        fixed.replay(pinned);

        assertThat(counterexample(fixed.withFaults(LATE_DELIVERY))).contains("refund('id-1')", "arrives late");
        assertThat(counterexample(fixed.withFaults(CRASH))).contains("shop: crashes");
    }

    /** The fault often strikes a later buyer, whose name changes when an order before it is dropped. */
    @Test
    void everySeedShrinksToTheTutorialsStory(@TempDir Path project) throws IOException {
        Tutorial.copy(Tutorial.PROJECT, project, "src");
        Definition buggy = Definition.of(compiled(project, "buggy"));
        for (int seed = 0; seed < 20; seed++) {
            Checked checked = Checker.check(buggy, Settings.defaults().withSeed(seed), Progress.SILENT);
            assertThat(oneLine(Checks.told(checked))).as("seed %d", seed).startsWith(oneLine(Tutorial.story()));
        }
    }

    /** Compiles the project, and finds its scenario as {@code check --classpath} does. */
    private static Scenario<?> compiled(Path project, String name) throws IOException {
        Path classes = Files.createDirectory(project.resolve(name));
        List<String> arguments = new ArrayList<>(
                List.of("-proc:none", "-d", classes.toString(), "-cp", System.getProperty("java.class.path")));
        Tutorial.filesIn(project).stream()
                .map(Path::toString)
                .filter(file -> file.endsWith(".java"))
                .forEach(arguments::add);
        assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(String[]::new)))
                .isZero();
        Registry found = Registry.load(classes + File.pathSeparator + project.resolve("src/test/resources"));
        assertThat(found.select(List.of())).map(Definition::name).containsExactly("shop/checkout");
        return found.scenario("shop/checkout");
    }
}

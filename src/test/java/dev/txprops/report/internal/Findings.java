package dev.txprops.report.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Sql;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.Progress;
import dev.txprops.sim.Database;
import dev.txprops.sim.Effects;
import dev.txprops.sim.History;
import dev.txprops.sim.Keys;
import dev.txprops.sim.Node;
import dev.txprops.sim.internal.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import net.jqwik.api.Arbitraries;

/** Findings for tests to render. */
public final class Findings {
    /** Markup, quotes, a line end, a terminal escape and Mermaid's own syntax. */
    public static final String NASTY = "</script><img src=x onerror=\"alert('x')\">&amp;\n\033[31m`;#%%{{x}}|*$$";

    /** Never edit or regenerate this file: it stands for those that users have kept. */
    public static final Path VERSION_1 = Path.of("src/test/resources/counterexamples/version-1.json");

    private Findings() {}

    /** That scenario's counterexample in the first release, which no change to the search can alter. */
    public static Finding released(String name) {
        return replayed(VERSION_1.resolveSibling("0.1.0").resolve(CounterexampleFile.stem(name) + ".json"));
    }

    public static Finding replayed(Path file) {
        Counterexample saved = CounterexampleFile.read(file);
        try (Simulator simulator = new Simulator()) {
            return Registry.load(null).named(saved.scenario()).replay(simulator, saved);
        }
    }

    public static Finding found(Scenario<?> scenario) {
        return Checker.check(Definition.of(scenario), Settings.defaults().withSeed(1), Progress.SILENT)
                .finding();
    }

    /** A broken scenario that has {@link #NASTY} in every name and value. */
    public static Scenario<String> nasty() {
        return Scenario.of("name" + NASTY, String.class, Arbitraries.just(NASTY), (world, text) -> {
                    Node node = world.node("node" + text);
                    Database table = node.database("CREATE TABLE \"<b>\" (\"<i>\" TEXT);");
                    Effects effects = world.effects("effects" + text);
                    History<String> history = world.history("history" + text);
                    node.highlight("hold" + text, () -> !history.entries().isEmpty());
                    world.actor("actor" + text, () -> {
                        history.add(text);
                        Sql.on(table).update("INSERT INTO \"<b>\" VALUES (?)", text);
                        effects.emit(text, text);
                    });
                    world.always(
                            "invariant" + text,
                            () -> assertThat(effects.received()).isEmpty());
                })
                .breaking("invariant" + NASTY)
                .withSummary(NASTY)
                .withLesson(NASTY, NASTY);
    }

    /** An actor polls for a key that nobody sets. */
    public static Scenario<?> endless() {
        return Scenario.of("test/endless", world -> {
                    Keys redis = world.keys("redis");
                    world.actor("ann", () -> {
                        KeyValue connection = redis.connect();
                        while (connection.get("go").isEmpty()) {
                            world.clock().sleep(Duration.ofMillis(100));
                        }
                    });
                    world.eventually("it goes", () -> redis.get("go").isPresent());
                })
                .withStepLimit(100);
    }
}

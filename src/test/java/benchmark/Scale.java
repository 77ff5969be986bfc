package benchmark;

import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Keys;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.time.Duration;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * The cost of a step with 3 actors and 500 steps a run, and with ten times both. Run it with
 * {@code mvn -Pbenchmark -Dbenchmark=Scale}.
 */
public final class Scale {
    private static final int STEPS_AN_ACTOR = 168;
    private static final int WARM_UP_SECONDS = 4;
    private static final String SCHEMA = "CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)";

    private Scale() {}

    public static void main(String[] arguments) {
        report("key-value commands", Scale::keyValue);
        report("SQL statements", Scale::sql);
        report("calls, with faults", Scale::calls);
    }

    private static void keyValue(World world, int actors) {
        Keys keys = world.keys("redis");
        world.always("never negative", () -> keys.count("n") >= 0);
        for (int i = 0; i < actors; i++) {
            world.actor("client", () -> {
                try (KeyValue connection = keys.connect()) {
                    for (int step = 0; step < STEPS_AN_ACTOR; step += 3) {
                        connection.watch("n");
                        connection.exec(new Command.Put("n", Long.toString(connection.count("n") + 1)));
                    }
                }
            });
        }
    }

    private static void sql(World world, int actors) {
        Database database = world.node("app").database(SCHEMA);
        world.always(
                "never negative",
                () -> database.rows("SELECT 1 FROM counter WHERE n < 0").isEmpty());
        for (int i = 0; i < actors; i++) {
            world.actor("client", () -> {
                for (int step = 0; step < STEPS_AN_ACTOR; step += 2) {
                    Sql.on(database)
                            .update(
                                    "UPDATE counter SET n = ? + 1",
                                    Sql.on(database)
                                            .column("SELECT n FROM counter")
                                            .get(0));
                }
            });
        }
    }

    private static void calls(World world, int actors) {
        Node server = world.node("server")
                .withTimeout(Duration.ofSeconds(1))
                .withFaults(Fault.CRASH, Fault.LOST_REQUEST, Fault.LOST_REPLY);
        Runnable service = server.serve(Runnable.class, () -> () -> {});
        world.eventually("served", () -> !server.calls().isEmpty());
        for (int i = 0; i < actors; i++) {
            world.actor("client", () -> {
                for (int step = 0; step < STEPS_AN_ACTOR; step += 2) {
                    world.clock().untilAnswered(service);
                }
            });
        }
    }

    private static void report(String name, BiConsumer<World, Integer> wiring) {
        double small = microsecondsAStep(wiring, 3);
        double large = microsecondsAStep(wiring, 30);
        System.out.printf(
                Locale.ROOT,
                "%s: %.1f microseconds a step with 3 actors, %.1f with 30 (%.1f times)%n",
                name,
                small,
                large,
                large / small);
    }

    private static double microsecondsAStep(BiConsumer<World, Integer> wiring, int actors) {
        Scenario<?> scenario = Scenario.of("benchmark/scale", world -> wiring.accept(world, actors))
                .withStepLimit(12_000);
        return 1e6 / (TxpropsWork.rates(scenario, WARM_UP_SECONDS, 1)[0] * actors * STEPS_AN_ACTOR);
    }
}

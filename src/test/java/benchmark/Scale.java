package benchmark;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Sql;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.search.internal.random.RandomSearch;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Keys;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

/**
 * The cost of a step with 3 actors and 500 steps a run, and with ten times both. Run it with
 * {@code mvn -Pbenchmark -Dbenchmark=Scale}. CPU time includes what waiting actors spend on a spare core.
 */
public final class Scale {
    private static final int STEPS_AN_ACTOR = 168;
    /** A seed picks how often actors switch, which dominates the cost. So both sizes use the same seeds. */
    private static final int SEEDS = 30;

    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 5;
    private static final String SCHEMA = "CREATE TABLE counter (n INTEGER); INSERT INTO counter VALUES (0)";
    private static final Rules RULES = Rules.DEFAULT.withStepLimit(12_000);

    private record Cost(double nanos, double cpuNanos, double bytes) {}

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
        List<Cost> usual = new ArrayList<>();
        List<Cost> tenfold = new ArrayList<>();
        try (Simulator simulator = new Simulator()) {
            for (int round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
                usual.add(measure(simulator, world -> wiring.accept(world, 3), 10 * SEEDS));
                tenfold.add(measure(simulator, world -> wiring.accept(world, 30), SEEDS));
            }
        }
        System.out.println(name);
        compare("ns elapsed", usual, tenfold, Cost::nanos);
        compare("ns of CPU", usual, tenfold, Cost::cpuNanos);
        compare("bytes allocated", usual, tenfold, Cost::bytes);
    }

    private static void compare(String unit, List<Cost> usual, List<Cost> tenfold, ToDoubleFunction<Cost> figure) {
        double small = median(usual, figure);
        double large = median(tenfold, figure);
        System.out.printf(Locale.ROOT, "  %,7.0f -> %,7.0f %s a step (x%.2f)%n", small, large, unit, large / small);
    }

    private static Cost measure(Simulator simulator, Consumer<World> wiring, int runs) {
        Cost before = soFar();
        long steps = 0;
        for (int run = 0; run < runs; run++) {
            steps += simulator
                    .run(wiring, RULES, new RandomScheduler(RandomSearch.seedOfRun(1, "scale", run % SEEDS)))
                    .schedule()
                    .size();
        }
        Cost after = soFar();
        return new Cost(
                (after.nanos - before.nanos) / steps,
                (after.cpuNanos - before.cpuNanos) / steps,
                (after.bytes - before.bytes) / steps);
    }

    private static Cost soFar() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return new Cost(
                (double) System.nanoTime(),
                (double) ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getProcessCpuTime(),
                (double) LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                        .sum());
    }

    private static double median(List<Cost> rounds, ToDoubleFunction<Cost> figure) {
        return rounds.stream().skip(WARM_UP_ROUNDS).mapToDouble(figure).sorted().toArray()[ROUNDS / 2];
    }
}

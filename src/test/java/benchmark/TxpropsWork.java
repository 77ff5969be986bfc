package benchmark;

import dev.txprops.check.internal.Definition;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.random.RandomScheduler;
import dev.txprops.sim.Keys;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.Violation;
import java.util.BitSet;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The txprops side of the {@link Benchmark}. */
final class TxpropsWork {
    static final int CLIENTS = 3;
    static final int BORROWS = 2;
    static final int LIMIT = 2;

    static volatile boolean stopped;

    private TxpropsWork() {}

    static void borrows() {
        SplittableRandom random =
                new SplittableRandom(Thread.currentThread().getName().hashCode());
        repeat(TxpropsWork::wire, Rules.DEFAULT, () -> fewPreemptions(random));
    }

    /** One loan and two participants, with all six faults, all four invariants and the usual scheduler. */
    static void twoPhase() {
        Definition durable = Registry.load(null).named("two-phase/durable");
        SplittableRandom random = new SplittableRandom(0);
        repeat(durable.smallWorkloads().get(0).wiring(), durable.rules(), () -> new RandomScheduler(random.nextLong()));
    }

    private static void wire(World world) {
        Keys redis = world.keys("redis");
        for (int client = 0; client < CLIENTS; client++) {
            world.actor("client", () -> {
                for (int borrow = 0; borrow < BORROWS; borrow++) {
                    new Borrower(redis, LIMIT).borrow("branch");
                }
            });
        }
        world.always("no limit overrun", () -> redis.count("branch") <= LIMIT);
    }

    /** The default schedule, but at 0-3 random steps another actor takes over. Lincheck's schedules are as sparse. */
    private static Scheduler fewPreemptions(SplittableRandom random) {
        BitSet preemptions = new BitSet();
        for (int left = random.nextInt(4); left > 0; left--) {
            preemptions.set(random.nextInt(CLIENTS * BORROWS * 3));
        }
        int[] step = {0};
        return enabled -> enabled.get(
                preemptions.get(step[0]++) && enabled.size() > 1 ? 1 + random.nextInt(enabled.size() - 1) : 0);
    }

    private static void repeat(Consumer<World> wiring, Rules rules, Supplier<Scheduler> schedulers) {
        try (Simulator simulator = new Simulator()) {
            while (!stopped) {
                Violation violation =
                        simulator.run(wiring, rules, schedulers.get()).violation();
                if (violation != null) {
                    throw new AssertionError(violation);
                }
                Benchmark.countSchedule();
            }
        }
    }
}

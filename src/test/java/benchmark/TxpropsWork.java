package benchmark;

import dev.txprops.catalogue.Catalogue;
import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.Search;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.sim.Keys;
import java.util.concurrent.TimeUnit;

/** The txprops side of the {@link Benchmark}, written as a user would write it. */
final class TxpropsWork {
    static final int CLIENTS = 3;
    static final int BORROWS = 2;
    static final int LIMIT = 2;

    static final Scenario<?> LINCHECKS_WORK = Scenario.of("benchmark/borrows", world -> {
        Keys redis = world.keys("redis");
        for (int client = 0; client < CLIENTS; client++) {
            world.actor("client", () -> {
                for (int borrow = 0; borrow < BORROWS; borrow++) {
                    new Borrower(redis, LIMIT).borrow("branch");
                }
            });
        }
        world.always("no limit overrun", () -> redis.count("branch") <= LIMIT);
    });

    private static final int FEWEST_TRIES = 100;

    private TxpropsWork() {}

    static Scenario<?> named(String name) {
        return name.equals(LINCHECKS_WORK.name())
                ? LINCHECKS_WORK
                : new Catalogue()
                        .scenarios().stream()
                                .filter(scenario -> scenario.name().equals(name))
                                .findFirst()
                                .orElseThrow();
    }

    /** Runs a second, over whole checks. Only the number of runs and of workers differs from the defaults. */
    static double rate(Scenario<?> scenario, int workers, int warmUpSeconds, int seconds) {
        Search search = Search.random().withWorkers(workers);
        long tries = FEWEST_TRIES;
        // Each check takes about two seconds, whatever the scenario.
        for (long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(warmUpSeconds); System.nanoTime() < end; ) {
            tries = Math.max(FEWEST_TRIES, (long) (2 * time(scenario, search.withTries(tries))));
        }
        return time(scenario, search.withTries(tries * seconds / 2));
    }

    private static double time(Scenario<?> scenario, Search search) {
        long start = System.nanoTime();
        return scenario.check(search).runs() * 1e9 / (System.nanoTime() - start);
    }
}

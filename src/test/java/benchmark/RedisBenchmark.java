package benchmark;

import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.Search;
import dev.txprops.sim.Redis;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import owncode.redis.RedisServer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;

/**
 * Runs a second of three clients with two borrows each: checked on one worker, and made one after another by plain
 * Jedis on open connections. The two take turns, and the median of each is printed.
 */
public final class RedisBenchmark {
    private static final int CLIENTS = 3;
    private static final int BORROWS = 2;
    private static final int LIMIT = CLIENTS * BORROWS;
    private static final int RUNS = Integer.getInteger("runs", 3_000);
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 5;

    private RedisBenchmark() {}

    public static void main(String[] arguments) {
        Scenario<?> scenario = Scenario.of("benchmark/redis", world -> {
            Redis redis = world.redis("redis");
            for (int client = 0; client < CLIENTS; client++) {
                world.actor("client", () -> borrowTwice(new Jedis(redis::socket)));
            }
            world.always("no limit overrun", () -> redis.count("branch") <= LIMIT);
        });
        double[] plain = new double[ROUNDS];
        double[] checked = new double[ROUNDS];
        try (RedisServer server = new RedisServer()) {
            List<Jedis> clients = Stream.generate(server::client).limit(CLIENTS).toList();
            for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                plain[Math.max(round, 0)] = rate(() -> {
                    for (int run = 0; run < RUNS; run++) {
                        clients.forEach(RedisBenchmark::borrowTwice);
                        clients.get(0).flushDB();
                    }
                });
                checked[Math.max(round, 0)] = rate(
                        () -> scenario.check(Search.random().withTries(RUNS).withWorkers(1)));
            }
        }
        System.out.printf(
                Locale.ROOT,
                "plain serial Jedis %,8.0f runs a second%ntxprops            %,8.0f runs a second, %.2f of that%n",
                median(plain),
                median(checked),
                median(checked) / median(plain));
    }

    private static void borrowTwice(Jedis jedis) {
        for (int borrowed = 0; borrowed < BORROWS; ) {
            jedis.watch("branch");
            String count = jedis.get("branch");
            if (count != null && Long.parseLong(count) >= LIMIT) {
                throw new AssertionError("the limit leaves room for every borrow");
            }
            Transaction block = jedis.multi();
            block.incr("branch");
            borrowed += block.exec() == null ? 0 : 1;
        }
    }

    private static double rate(Runnable runs) {
        long start = System.nanoTime();
        runs.run();
        return RUNS * 1e9 / (System.nanoTime() - start);
    }

    private static double median(double[] rates) {
        return Arrays.stream(rates).sorted().toArray()[rates.length / 2];
    }
}

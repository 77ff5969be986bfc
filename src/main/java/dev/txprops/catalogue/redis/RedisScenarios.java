package dev.txprops.catalogue.redis;

import static dev.txprops.catalogue.watch.WatchInvariants.COUNTER_EQUALS_TOLD;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LOST_CONNECTION;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Fault.PARTITION;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.catalogue.watch.WatchInvariants;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.History;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.Node;
import dev.txprops.sim.Redis;
import dev.txprops.sim.Server;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** The {@code redis} family: the workloads and invariants of {@code watch}, on a real server. It needs Jedis. */
public final class RedisScenarios {
    private static final Job BORROW = new Job(true, 1);
    private static final Job RETURN = new Job(false, 1);

    private static final List<Shift> SMALL = List.of(
            new Shift(1, List.of(List.of(BORROW), List.of(BORROW))),
            new Shift(1, List.of(List.of(BORROW, RETURN), List.of(RETURN))));

    private RedisScenarios() {}

    /** Returns the two correct scenarios, then the broken one. */
    public static List<Scenario<Shift>> all() {
        return List.of(
                scenario("watch", (redis, limit) -> new WatchedCounters(redis::socket, limit))
                        .withSummary("WATCH, GET, MULTI/EXEC in plain Jedis")
                        .withFaults(CRASH, LOST_CONNECTION, OUTAGE, PARTITION),
                scenario("script", (redis, limit) -> new ScriptedCounters(redis::socket, limit))
                        .withSummary("one Lua script checks and counts, and records the job's id")
                        .withFaults(CRASH, LOST_CONNECTION, OUTAGE, PARTITION),
                scenario("resent-script", (redis, limit) -> new ResentScript(redis::socket, limit))
                        .withSummary("the script without the id, sent again after a lost reply")
                        .withFaults(LOST_CONNECTION)
                        .withSmallWorkloads(List.of(new Shift(1, List.of(List.of(BORROW), List.of(RETURN)))))
                        .breaking(COUNTER_EQUALS_TOLD)
                        .withLesson(
                                "A script is atomic, but not idempotent. The first one had run, and only its reply was lost.",
                                "Have the script record the job's id, and do nothing for an id that it knows."));
    }

    private static Scenario<Shift> scenario(String name, BiFunction<Redis, Integer, Counters> client) {
        return Scenario.of("redis/" + name, Shift.class, Shift.arbitrary(), (world, shift) -> {
                    requireJedis();
                    Redis redis = world.redis("redis");
                    wire(world, shift, redis, client.apply(redis, shift.limit()));
                })
                .needing(Server.REDIS)
                .withSmallWorkloads(SMALL);
    }

    private static void wire(World world, Shift shift, Redis redis, Counters counters) {
        List<Branches.Client> clients = new ArrayList<>();
        for (List<Job> jobs : shift.clients()) {
            Node node = world.node("client-" + (clients.size() + 1));
            History<Outcome> told = world.history(node.name() + " is told");
            clients.add(new Branches.Client(node, jobs, told));
            node.actor(node.name(), () -> {
                for (int i = 0; i < jobs.size(); i++) {
                    Job job = jobs.get(i);
                    told.add(counters.add(node.name() + "." + (i + 1), job.key(), job.borrow() ? 1 : -1));
                }
            });
        }
        WatchInvariants.addTo(world, new Branches(shift, redis, clients));
        world.sometimes(
                "a counter reaches its limit",
                () -> shift.keys().stream().anyMatch(key -> redis.count(key) == shift.limit()));
        world.sometimes(
                "a job is refused",
                () -> clients.stream()
                        .anyMatch(client -> client.told().entries().contains(Outcome.REFUSED)));
    }

    private static void requireJedis() {
        if (RedisScenarios.class.getResource("/redis/clients/jedis/Jedis.class") == null) {
            throw new Inconclusive("the redis scenarios use Jedis: add the dependency redis.clients:jedis");
        }
    }
}

package dev.txprops.catalogue.watch;

import static dev.txprops.catalogue.lending.Claims.require;

import dev.txprops.catalogue.watch.Branches.Client;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.World;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** What must be true of the counters. */
public final class WatchInvariants {
    /** No counter is ever above the limit. */
    public static final String NO_LIMIT_OVERRUN = "no limit overrun";

    /** No counter is ever negative. */
    public static final String NO_COUNTER_BELOW_ZERO = "no counter below zero";

    /** A counter is the sum of the jobs reported done. A job in flight, or with an unknown outcome, may count either way. */
    public static final String COUNTER_EQUALS_TOLD = "the counter equals what clients were told";

    /** Every client that did not crash gets through all its jobs. */
    public static final String EVERY_JOB_ENDS = "every job ends";

    private WatchInvariants() {}

    /** Adds the four invariants. */
    public static void addTo(World world, Branches branches) {
        int limit = branches.shift().limit();
        for (String key : branches.shift().keys()) {
            world.always(NO_LIMIT_OVERRUN, () -> {
                long count = branches.redis().count(key);
                require(count <= limit, "%s is at %s, and its limit is %s", key, count, limit);
            });
            world.always(NO_COUNTER_BELOW_ZERO, () -> {
                long count = branches.redis().count(key);
                require(count >= 0, "%s is at %s", key, count);
            });
            world.always(COUNTER_EQUALS_TOLD, () -> counterEqualsTold(branches, key));
        }
        for (Client client : branches.clients()) {
            world.eventually(EVERY_JOB_ENDS, () -> {
                int ended = client.told().entries().size();
                require(
                        ended == client.jobs().size() || client.node().crashes() > 0,
                        "%s ended %s of its %s jobs",
                        client.node().name(),
                        ended,
                        client.jobs().size());
            });
        }
    }

    private static void counterEqualsTold(Branches branches, String key) {
        long least = 0;
        long most = 0;
        for (Client client : branches.clients()) {
            List<Outcome> told = client.told().entries();
            for (int i = 0; i <= told.size() && i < client.jobs().size(); i++) {
                Job job = client.jobs().get(i);
                Outcome outcome = i < told.size() ? told.get(i) : Outcome.UNKNOWN;
                int change = !job.key().equals(key) || outcome == Outcome.REFUSED ? 0 : job.borrow() ? 1 : -1;
                least += outcome == Outcome.DONE ? change : Math.min(change, 0);
                most += outcome == Outcome.DONE ? change : Math.max(change, 0);
            }
        }
        long count = branches.redis().count(key);
        require(count >= least, "%s is at %s, but what clients were told adds up to at least %s", key, count, least);
        require(count <= most, "%s is at %s, but what clients were told adds up to at most %s", key, count, most);
    }

    /** Adds what some run must reach, so that a protocol which refuses everything cannot pass. */
    static void addGoalsTo(World world, Branches branches) {
        world.sometimes(
                "a counter reaches its limit",
                () -> branches.shift().keys().stream()
                        .anyMatch(key ->
                                branches.redis().count(key) == branches.shift().limit()));
        world.sometimes("a borrow is refused", () -> someJobEnded(branches, true, Outcome.REFUSED));
        world.sometimes("a book is returned", () -> someJobEnded(branches, false, Outcome.DONE));
        world.sometimes(
                "a counter returns to zero",
                () -> branches.shift().keys().stream()
                        .anyMatch(key -> branches.redis().get(key).equals(Optional.of("0"))));
        world.sometimes("an outcome is unknown", () -> someJobEnded(branches, true, Outcome.UNKNOWN));
    }

    private static boolean someJobEnded(Branches branches, boolean borrow, Outcome outcome) {
        return branches.clients().stream()
                .anyMatch(client -> IntStream.range(0, client.told().entries().size())
                        .anyMatch(i -> client.jobs().get(i).borrow() == borrow
                                && client.told().entries().get(i) == outcome));
    }
}

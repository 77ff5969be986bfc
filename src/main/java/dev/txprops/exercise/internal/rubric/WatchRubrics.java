package dev.txprops.exercise.internal.rubric;

import static dev.txprops.sim.Fault.LOST_CONNECTION;
import static dev.txprops.sim.Invariant.require;

import dev.txprops.catalogue.watch.Branches;
import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.catalogue.watch.WatchInvariants;
import dev.txprops.catalogue.watch.WatchScenarios;
import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.internal.rubric.InvariantsRubric.When;
import dev.txprops.exercise.internal.rubric.ProtocolRubric.Hurdle;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.Fault;
import dev.txprops.sim.World;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** Exercises 1 to 4. */
public final class WatchRubrics {
    private static final Job BORROW = new Job(true, 1);
    private static final Job RETURN = new Job(false, 1);
    private static final Job ELSEWHERE = new Job(true, 2);
    private static final List<Shift> BORROWS = List.of(
            new Shift(1, List.of(List.of(BORROW), List.of(BORROW))),
            new Shift(2, List.of(List.of(BORROW), List.of(BORROW, BORROW))),
            new Shift(2, List.of(List.of(BORROW), List.of(BORROW), List.of(BORROW))),
            new Shift(4, List.of(List.of(BORROW, BORROW), List.of(BORROW, BORROW), List.of(BORROW))));
    private static final List<Shift> MIXED = List.of(
            BORROWS.get(0),
            BORROWS.get(3),
            new Shift(1, List.of(List.of(BORROW, ELSEWHERE), List.of(ELSEWHERE))),
            new Shift(2, List.of(List.of(BORROW, BORROW, RETURN), List.of(BORROW, RETURN))));

    private WatchRubrics() {}

    public static Rubric<?> limit() {
        return new InvariantsRubric<>(
                WatchInvariants::addTo,
                List.of(WatchInvariants.NO_LIMIT_OVERRUN),
                When.AT_ANY_STEP,
                512,
                variant("the correct client", MIXED, Borrower::new, LOST_CONNECTION),
                List.of(
                        variant("a client that borrows without WATCH", MIXED, WatchRubrics::unwatched),
                        variant("a client that is off by one", MIXED, (store, limit) -> new Borrower(store, limit + 1)),
                        variant("a client that borrows first and checks afterwards", MIXED, WatchRubrics::hasty)));
    }

    public static Rubric<?> race() {
        return new GeneratorRubric<>(
                Shift.class,
                "1 to 6 clients, each with at most 5 jobs",
                shift -> !shift.clients().isEmpty()
                        && shift.clients().size() <= 6
                        && shift.clients().stream().allMatch(jobs -> jobs.size() <= 5),
                1_000,
                named("optimistic"),
                List.of(named("check-then-act"), named("read-before-watch"), named("no-rewatch")));
    }

    public static Rubric<?> told() {
        return new InvariantsRubric<>(
                WatchInvariants::addTo,
                List.of(WatchInvariants.COUNTER_EQUALS_TOLD),
                When.AT_THE_END,
                512,
                variant("the correct client", BORROWS, Borrower::new, LOST_CONNECTION),
                List.of(
                        misreading("a client that takes a conflict for success", Outcome.CONFLICT, Outcome.DONE),
                        misreading("a client that takes silence for success", Outcome.UNKNOWN, Outcome.DONE),
                        misreading("a client that takes silence for a refusal", Outcome.UNKNOWN, Outcome.REFUSED),
                        misreading("a client that repeats an unanswered EXEC", Outcome.UNKNOWN, Outcome.CONFLICT)));
    }

    public static Rubric<?> borrower() {
        return new ProtocolRubric<Exercise.Protocol<BiFunction<KeyValueStore, Integer, Outcome>>>(answer -> {
            BiFunction<KeyValueStore, Integer, Borrower> client = (server, most) -> new Borrower(server, most) {
                @Override
                public Outcome borrow(String key) {
                    return answer.protocol().apply(server, most);
                }
            };
            return List.of(
                    new Hurdle(
                            variant("your client with no faults", BORROWS, client)
                                    .scenario(honest(Outcome.DONE, Outcome.REFUSED)),
                            1_000),
                    new Hurdle(
                            variant("your client with lost connections", BORROWS, client, LOST_CONNECTION)
                                    .scenario(honest(Outcome.DONE, Outcome.REFUSED, Outcome.UNKNOWN)),
                            2_000));
        });
    }

    /** The family's invariants, and what stops a client from playing safe. Its workloads must have no returns. */
    private static BiConsumer<World, Branches> honest(Outcome... allowed) {
        return (world, branches) -> {
            WatchInvariants.addTo(world, branches);
            for (Branches.Client client : branches.clients()) {
                world.always("a job gets a real answer", () -> {
                    for (Outcome told : client.told().entries()) {
                        require(
                                Arrays.asList(allowed).contains(told),
                                "%s is told %s",
                                client.node().name(),
                                told);
                    }
                });
                world.always("only a full branch refuses", () -> {
                    long count = branches.redis().count(BORROW.key());
                    require(
                            !client.told().entries().contains(Outcome.REFUSED)
                                    || count >= branches.shift().limit(),
                            "%s is refused with the counter at %s",
                            client.node().name(),
                            count);
                });
            }
        };
    }

    private static Borrower unwatched(KeyValueStore server, int most) {
        return new Borrower(server, most) {
            @Override
            protected Outcome tryBorrow(KeyValue redis, String key) {
                return fits(redis.count(key) + 1) ? commit(redis, new Command.Add(key, 1)) : Outcome.REFUSED;
            }
        };
    }

    private static Borrower hasty(KeyValueStore server, int most) {
        return new Borrower(server, most) {
            @Override
            protected Outcome tryBorrow(KeyValue redis, String key) {
                redis.send(new Command.Add(key, 1));
                if (fits(redis.count(key))) {
                    return Outcome.DONE;
                }
                redis.send(new Command.Add(key, -1));
                return Outcome.REFUSED;
            }
        };
    }

    private static Variant<Shift, Branches> misreading(String name, Outcome real, Outcome taken) {
        return variant(
                name,
                BORROWS,
                (server, most) -> new Borrower(server, most) {
                    @Override
                    protected Outcome commit(KeyValue redis, Command... writes) {
                        Outcome outcome = super.commit(redis, writes);
                        return outcome == real ? taken : outcome;
                    }
                },
                LOST_CONNECTION);
    }

    private static Variant<Shift, Branches> variant(
            String name, List<Shift> shifts, BiFunction<KeyValueStore, Integer, Borrower> client, Fault... faults) {
        return new Variant<>(name, shifts, (world, shift) -> Branches.wire(world, shift, client), faults);
    }

    private static Scenario<Shift> named(String name) {
        return GeneratorRubric.named(WatchScenarios.all(), "watch/" + name);
    }
}

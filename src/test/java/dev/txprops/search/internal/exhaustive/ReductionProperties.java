package dev.txprops.search.internal.exhaustive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Sql;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Keys;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Rules;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** The reduction against the plain search, on small generated programs whose invariant reads three stores. */
class ReductionProperties implements AutoCloseable {
    enum Kind {
        INCREMENT,
        DECREMENT,
        COPY,
        GUARDED_INCREMENT,
        INSERT,
        CALL,
        SLEEP
    }

    record Instruction(Kind kind, int store) {}

    /** The invariant reads a number from each of the three stores: after any step, or only at the end. */
    record Program(List<List<Instruction>> actors, boolean onlyAtTheEnd, List<Fault> faults) {}

    private final Simulator simulator = new Simulator();

    @Override
    public void close() {
        simulator.close();
    }

    @Property(tries = 150)
    @StatisticsReport(onFailureOnly = true)
    void reducedAndUnreducedSearchesAgree(
            @ForAll("programs") Program program, @ForAll("states") List<Integer> forbidden) {
        Predicate<List<Integer>> allowed = state -> !state.equals(forbidden);
        Exhaustive.Coverage plain = search(program, false, allowed);
        Exhaustive.Coverage reduced = search(program, true, allowed);

        assertThat(plain.finished() && reduced.finished()).isTrue();
        assertThat(shortest(reduced)).isEqualTo(shortest(plain));
        Statistics.collect(plain.failure() != null);
        Statistics.coverage(seen -> {
            seen.check(true).count(count -> count > 0);
            seen.check(false).count(count -> count > 0);
        });
    }

    /** Sharper than one forbidden state, which is seldom the one that a wrong reduction loses. */
    @Property(tries = 150)
    void bothReachTheSameStates(@ForAll("programs") Program program) {
        assertThat(statesOf(program, true)).isEqualTo(statesOf(program, false));
    }

    @Example
    void aReadIsTriedOnBothSidesOfAWrite() {
        List<List<Instruction>> actors =
                List.of(List.of(new Instruction(Kind.COPY, 0)), List.of(new Instruction(Kind.INCREMENT, 1)));

        assertThat(statesOf(new Program(actors, true, List.of()), true))
                .containsExactlyInAnyOrder(List.of(0, 1, 0), List.of(1, 1, 0));
    }

    @Provide
    Arbitrary<List<Integer>> states() {
        return Arbitraries.of(0, 0, 1, 1, 2).list().ofSize(3);
    }

    @Provide
    Arbitrary<Program> programs() {
        Arbitrary<Instruction> instructions = Combinators.combine(Arbitraries.of(Kind.class), Arbitraries.of(0, 1))
                .as(Instruction::new);
        return Combinators.combine(
                        instructions
                                .list()
                                .ofMinSize(1)
                                .ofMaxSize(2)
                                .list()
                                .ofMinSize(2)
                                .ofMaxSize(3),
                        Arbitraries.of(false, true),
                        Arbitraries.of(Fault.class).list().ofMaxSize(1))
                .as(Program::new);
    }

    private static Optional<Integer> shortest(Exhaustive.Coverage coverage) {
        return Optional.ofNullable(coverage.failure())
                .map(failure -> failure.size().steps());
    }

    private Set<List<Integer>> statesOf(Program program, boolean reduced) {
        Set<List<Integer>> states = new HashSet<>();
        search(program, reduced, state -> {
            states.add(state);
            return true;
        });
        return states;
    }

    private Exhaustive.Coverage search(Program program, boolean reduced, Predicate<List<Integer>> allowed) {
        Workload workload = new Workload(program, world -> wire(world, program, allowed), List::of);
        return new Exhaustive(6, 1, Long.MAX_VALUE, reduced)
                .shortest(
                        simulator,
                        Rules.DEFAULT.withFaults(Set.copyOf(program.faults)),
                        workload,
                        Progress.SILENT,
                        failure -> true);
    }

    private static void wire(World world, Program program, Predicate<List<Integer>> allowed) {
        List<Keys> stores = List.of(world.keys("left"), world.keys("right"));
        Node server = world.node("server").withTimeout(Duration.ofSeconds(1));
        Database database = server.database("CREATE TABLE t (n INT);");
        Runnable insert = () -> Sql.on(database).update("INSERT INTO t VALUES (1)");
        Runnable call = server.serve(Runnable.class, () -> insert);
        for (List<Instruction> instructions : program.actors) {
            world.actor(
                    "actor",
                    () -> instructions.forEach(instruction -> {
                        KeyValue store = stores.get(instruction.store).connect();
                        switch (instruction.kind) {
                            case INCREMENT -> store.send(new Command.Add("n", 1));
                            case DECREMENT -> store.send(new Command.Add("n", -1));
                            case COPY ->
                                store.send(new Command.Add(
                                        "n",
                                        stores.get(1 - instruction.store)
                                                .connect()
                                                .count("n")));
                            case GUARDED_INCREMENT -> {
                                store.watch("n");
                                store.exec(new Command.Add("n", 1));
                            }
                            case INSERT -> insert.run();
                            case CALL -> call.run();
                            case SLEEP -> world.clock().sleep(Duration.ofMillis(100 + instruction.store));
                        }
                    }));
        }
        BooleanSupplier holds = () -> allowed.test(List.of(
                (int) stores.get(0).count("n"),
                (int) stores.get(1).count("n"),
                database.rows("SELECT * FROM t").size()));
        if (program.onlyAtTheEnd) {
            world.eventually("the state is allowed", holds);
        } else {
            world.always("the state is allowed", holds);
        }
    }
}

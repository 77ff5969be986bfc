package dev.txprops.catalogue.postgres;

import static dev.txprops.catalogue.watch.WatchInvariants.EVERY_JOB_ENDS;
import static dev.txprops.sim.Invariant.require;

import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.World;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/**
 * The workload of {@code postgres/lock-order}: each client moves a book between two branches.
 *
 * @param transfers one for each client
 */
public record Transfers(List<Transfer> transfers) {
    private static final String SCHEMA = """
            CREATE TABLE branches (id INT, books INT);
            INSERT INTO branches VALUES (1, 5), (2, 5), (3, 5);""";

    private static final String DEADLOCK = "40P01";

    /**
     * One book's move.
     *
     * @param from the branch that gives it, from 1 to 3
     * @param to the branch that gets it
     */
    public record Transfer(int from, int to) {}

    /** Generates two or three transfers among three branches. */
    public static Arbitrary<Transfers> arbitrary() {
        Arbitrary<Integer> branch = Arbitraries.integers().between(1, 3);
        return Combinators.combine(branch, branch)
                .as(Transfer::new)
                .filter(transfer -> transfer.from != transfer.to)
                .list()
                .ofMinSize(2)
                .ofMaxSize(3)
                .map(Transfers::new);
    }

    /** Builds the world. {@code order} gives the two branches of a transfer in the order in which it updates them. */
    public void wire(World world, Function<Transfer, List<Integer>> order) {
        Database database = world.node("library").postgres(SCHEMA);
        for (int i = 0; i < transfers.size(); i++) {
            String client = "client-" + (i + 1);
            Transfer transfer = transfers.get(i);
            History<String> told = world.history(client + " is told");
            world.actor(client, () -> told.add(move(Sql.on(database), transfer, order.apply(transfer))));
            world.eventually(
                    EVERY_JOB_ENDS, () -> require(told.entries().contains("moved"), "%s never moved its book", client));
        }
    }

    private static String move(Sql sql, Transfer transfer, List<Integer> branches) {
        try {
            sql.atomically(tx -> branches.forEach(branch -> tx.update(
                    "UPDATE branches SET books = books " + (branch == transfer.from ? "-" : "+") + " 1 WHERE id = ?",
                    branch)));
            return "moved";
        } catch (IllegalStateException failure) {
            if (failure.getCause() instanceof SQLException cause && DEADLOCK.equals(cause.getSQLState())) {
                return "failed";
            }
            throw failure;
        }
    }

    @Override
    public String toString() {
        return IntStream.range(0, transfers.size())
                .mapToObj(i -> "client-%d moves a book from branch %d to branch %d"
                        .formatted(i + 1, transfers.get(i).from, transfers.get(i).to))
                .collect(Collectors.joining("; "));
    }
}

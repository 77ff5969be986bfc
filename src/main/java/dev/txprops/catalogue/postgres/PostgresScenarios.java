package dev.txprops.catalogue.postgres;

import static dev.txprops.catalogue.watch.WatchInvariants.COUNTER_EQUALS_TOLD;
import static dev.txprops.catalogue.watch.WatchInvariants.EVERY_JOB_ENDS;
import static dev.txprops.catalogue.watch.WatchInvariants.NO_LIMIT_OVERRUN;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.LOST_SQL_CONNECTION;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Fault.PARTITION;

import dev.txprops.catalogue.postgres.Transfers.Transfer;
import dev.txprops.catalogue.watch.Branches.Client;
import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.Shift.Job;
import dev.txprops.catalogue.watch.WatchInvariants;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.Server;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** The {@code postgres} family. */
public final class PostgresScenarios {
    /** A schema, and the query that gives each branch with its number of loans. */
    private record Books(String schema, String counts) {}

    private static final Books LOANS = new Books(LoanDesk.SCHEMA, "SELECT branch, count(*) FROM loans GROUP BY branch");
    private static final Books COUNTERS = new Books(LostUpdate.COUNTERS, "SELECT name, lent FROM branches");
    private static final List<Job> BORROW = List.of(new Job(true, 1));

    private PostgresScenarios() {}

    /** Returns the three correct scenarios, then the broken ones. */
    public static List<Scenario<?>> all() {
        return List.of(
                PreparedScenarios.prepared(),
                desks("row-lock", LOANS, 1, LoanDesk::new)
                        .withSummary("locks the branch with FOR UPDATE, counts its loans, inserts one")
                        .withFaults(CRASH, LOST_SQL_CONNECTION, OUTAGE, PARTITION),
                unlocked("serializable", "SERIALIZABLE")
                        .withSummary("no lock, at SERIALIZABLE, with a retry on 40001")
                        .withFaults(CRASH, LOST_SQL_CONNECTION, OUTAGE, PARTITION),
                PreparedScenarios.orphanedPrepare(),
                unlocked("read-committed", "READ COMMITTED")
                        .withSummary("counts and inserts in one transaction, with no lock")
                        .breaking(NO_LIMIT_OVERRUN)
                        .withLesson(
                                "A transaction is not a lock. Neither count could see the other's uncommitted loan.",
                                "Lock the branch with SELECT ... FOR UPDATE before counting."),
                unlocked("write-skew", "REPEATABLE READ")
                        .withSummary("counts and inserts at REPEATABLE READ")
                        .breaking(NO_LIMIT_OVERRUN)
                        .withLesson(
                                "REPEATABLE READ fails only writers of one row, and each client wrote a row of its own.",
                                "Use SERIALIZABLE and retry on 40001, or lock the branch at READ COMMITTED."),
                desks("lost-update", COUNTERS, 2, LostUpdate::new)
                        .withSummary("reads a counter, and writes back one more")
                        .breaking(COUNTER_EQUALS_TOLD)
                        .withLesson(
                                "Both clients read the same value, so the second write erased the first.",
                                "Read with FOR UPDATE, or let the server count: SET lent = lent + 1 WHERE lent < limit."),
                Scenario.of(
                                "postgres/lock-order",
                                Transfers.class,
                                Transfers.arbitrary(),
                                (world, transfers) -> transfers.wire(world, move -> List.of(move.from(), move.to())))
                        .needing(Server.POSTGRES)
                        .withSummary("moves a book, locking the source first, with no retry")
                        .withSmallWorkloads(List.of(new Transfers(List.of(new Transfer(1, 2), new Transfer(2, 1)))))
                        .breaking(EVERY_JOB_ENDS)
                        .withLesson(
                                "Each client held the row that the other needed, so the server failed one of them.",
                                "Lock rows in one agreed order, such as by id, or retry on 40P01."),
                desks("commit-in-doubt", LOANS, 1, CommitInDoubt::new)
                        .withSmallWorkloads(List.of(new Shift(1, List.of(BORROW))))
                        .withSummary("repeats a borrow whose COMMIT went unanswered")
                        .withFaults(LOST_SQL_CONNECTION)
                        .breaking(COUNTER_EQUALS_TOLD)
                        .withLesson(
                                "An unanswered COMMIT may have taken effect. The repeat takes its own loan for another's.",
                                "Report the outcome as unknown, or give each job an id that a unique key records."));
    }

    private static Scenario<Shift> unlocked(String name, String level) {
        return desks(name, LOANS, 1, (database, limit) -> new UnlockedDesk(database, limit, level));
    }

    /** The {@code watch} family's jobs and invariants. The small workload is two borrows, at {@code smallLimit}. */
    private static Scenario<Shift> desks(
            String name, Books books, int smallLimit, BiFunction<DataSource, Integer, LoanDesk> desk) {
        return Scenario.of("postgres/" + name, Shift.class, shifts(), (world, shift) -> wire(world, shift, books, desk))
                .needing(Server.POSTGRES)
                .withSmallWorkloads(List.of(new Shift(smallLimit, List.of(BORROW, BORROW))));
    }

    private static void wire(World world, Shift shift, Books books, BiFunction<DataSource, Integer, LoanDesk> newDesk) {
        Database database = world.node("library").postgres(books.schema);
        List<Client> clients = new ArrayList<>();
        for (List<Job> jobs : shift.clients()) {
            Node node = world.node("client-" + (clients.size() + 1));
            History<Outcome> told = world.history(node.name() + " is told");
            clients.add(new Client(node, jobs, told));
            LoanDesk desk = newDesk.apply(database, shift.limit());
            node.actor(node.name(), () -> jobs.forEach(job -> told.add(desk.serve(job))));
        }
        ToLongFunction<String> loans = branch -> database.rows(books.counts).stream()
                .filter(row -> branch.equals(row.get(0)))
                .mapToLong(row -> ((Number) Objects.requireNonNull(row.get(1))).longValue())
                .sum();
        WatchInvariants.addTo(world, shift, clients, loans);
        world.sometimes("a counter reaches its limit", () -> loans.applyAsLong("branch-1") == shift.limit());
        world.sometimes(
                "a job is refused",
                () -> clients.stream()
                        .anyMatch(client -> client.told().entries().contains(Outcome.REFUSED)));
    }

    /** Two or three clients with one or two jobs each, at two branches with a limit of up to three. */
    private static Arbitrary<Shift> shifts() {
        Arbitrary<Job> job = Combinators.combine(Arbitraries.of(true, true, true, false), Arbitraries.of(1, 1, 1, 2))
                .as(Job::new);
        return Combinators.combine(
                        Arbitraries.integers().between(1, 3),
                        job.list().ofMinSize(1).ofMaxSize(2).list().ofMinSize(2).ofMaxSize(3))
                .as(Shift::new);
    }
}

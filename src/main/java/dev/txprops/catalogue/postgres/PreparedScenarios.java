package dev.txprops.catalogue.postgres;

import static dev.txprops.catalogue.twophase.TwoPhaseInvariants.NOTHING_STAYS_IN_DOUBT;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.DUPLICATE;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static dev.txprops.sim.Fault.LOST_REPLY;
import static dev.txprops.sim.Fault.LOST_REQUEST;
import static dev.txprops.sim.Fault.LOST_SQL_CONNECTION;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Fault.PARTITION;
import static dev.txprops.sim.Fault.PAUSE;

import dev.txprops.catalogue.twophase.Library;
import dev.txprops.catalogue.twophase.Loans;
import dev.txprops.catalogue.twophase.Loans.Loan;
import dev.txprops.catalogue.twophase.TwoPhaseInvariants;
import dev.txprops.jqwik.Scenario;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import dev.txprops.protocol.twophase.PreparedParticipant;
import dev.txprops.sim.Server;
import java.util.List;
import java.util.function.BiFunction;
import javax.sql.DataSource;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Two-phase commit with PREPARE TRANSACTION: the {@code two-phase} family's loans and invariants, on PostgreSQL. */
final class PreparedScenarios {
    /** Invariants look for yes votes in "votes". Here each is a prepared transaction. */
    private static final String SERVICE = PreparedParticipant.SCHEMA + """
            CREATE TABLE loans (loan VARCHAR(100), item VARCHAR(100));
            CREATE VIEW votes AS SELECT gid AS id, 'yes' AS state FROM pg_prepared_xacts;""";

    private static final Library.Stores STORES =
            new Library.Stores(node -> node.postgres(Coordinator.SCHEMA), node -> node.postgres(SERVICE));

    private PreparedScenarios() {}

    static Scenario<Loans> prepared() {
        return scenario("prepared", PreparedParticipant::new)
                .withSummary("two-phase commit with PREPARE TRANSACTION")
                .withFaults(
                        CRASH,
                        LOST_REQUEST,
                        LOST_REPLY,
                        DUPLICATE,
                        LATE_DELIVERY,
                        PAUSE,
                        OUTAGE,
                        PARTITION,
                        LOST_SQL_CONNECTION);
    }

    static Scenario<Loans> orphanedPrepare() {
        return scenario("orphaned-prepare", OrphanedPrepare::new)
                .withSummary("a lost connection at PREPARE counts as a no vote")
                .withFaults(LOST_SQL_CONNECTION)
                .breaking(NOTHING_STAYS_IN_DOUBT)
                .withLesson(
                        "The server had prepared the transaction, and nobody sends a decision to one who voted no.",
                        "Report a lost connection as an unknown outcome, so that the abort reaches this service too.");
    }

    private static Scenario<Loans> scenario(String name, BiFunction<DataSource, Part, Participant> participant) {
        return Scenario.of("postgres/" + name, Loans.class, loans(), (world, loans) -> {
                    Library library = new Library(
                                    world,
                                    loans,
                                    world.node("coordinator"),
                                    STORES,
                                    ReconnectingCoordinator::new,
                                    participant)
                            .withClerks();
                    TwoPhaseInvariants.addTo(world, library);
                    world.sometimes("a loan commits", () -> isTold(library, Decision.COMMIT));
                    world.sometimes("a loan aborts", () -> isTold(library, Decision.ABORT));
                })
                .needing(Server.POSTGRES)
                .withSmallWorkloads(List.of(new Loans(2, List.of(new Loan(1, 1, 0)))));
    }

    private static boolean isTold(Library library, Decision decision) {
        return library.answers().stream().anyMatch(answer -> answer.decision() == decision);
    }

    /** One or two loans over two or three services: each service is a database to reset. */
    private static Arbitrary<Loans> loans() {
        Arbitrary<Integer> item = Arbitraries.integers().between(1, 2);
        Arbitrary<Loan> loan =
                Combinators.combine(item, item, Arbitraries.of(0, 0, 0, 1, 2)).as(Loan::new);
        return Combinators.combine(
                        Arbitraries.of(2, 2, 3), loan.list().ofMinSize(1).ofMaxSize(2))
                .as(Loans::new);
    }
}

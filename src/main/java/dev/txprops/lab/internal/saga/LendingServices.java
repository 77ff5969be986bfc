package dev.txprops.lab.internal.saga;

import dev.txprops.catalogue.lending.LedgerAction;
import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.io.internal.Scratch;
import dev.txprops.lab.internal.SqliteFiles;
import dev.txprops.port.Clock;
import dev.txprops.port.Sql;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Orchestrator;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** The four lending services, each on a SQLite file of its own, and the mail that left them, for one loan. */
final class LendingServices implements AutoCloseable {
    static final String LOAN = "loan-1";

    private final Scratch folder = Scratch.create("lab");
    private final Map<String, String> mail = new LinkedHashMap<>();
    private final Predicate<LendingStep> fails;

    LendingServices(Predicate<LendingStep> fails) throws IOException {
        this.fails = fails;
    }

    DataSource database(LendingStep step) {
        return SqliteFiles.open(
                folder.path().resolve(step.service() + ".db"),
                LedgerAction.SCHEMA + IdempotentStep.SCHEMA + Choreographed.SCHEMA);
    }

    Action action(LendingStep step) {
        return new LedgerAction(step, loan -> 1, loan -> fails.test(step), mail::putIfAbsent);
    }

    /** Runs the loan through an orchestrator, to its end. */
    void orchestrate(List<LendingStep> order) {
        List<Orchestrator.Stage> flow = order.stream()
                .map(step ->
                        new Orchestrator.Stage(new IdempotentStep(database(step), action(step)), step.irreversible()))
                .toList();
        Clock neverWaits = duration -> {
            throw new IllegalStateException("a step went unanswered, though nothing else uses its file");
        };
        new Orchestrator(SqliteFiles.open(folder.path().resolve("log.db"), Orchestrator.SCHEMA), flow, neverWaits)
                .run(LOAN);
    }

    /** Counts the ledger rows of one kind, such as {@code done}, at the services of {@code steps}. */
    int entries(String entry, Stream<LendingStep> steps) {
        return steps.mapToInt(step -> Sql.on(database(step))
                        .column("SELECT loan FROM ledger WHERE entry = ?", entry)
                        .size())
                .sum();
    }

    List<String> sent() {
        return List.copyOf(mail.values());
    }

    @Override
    public void close() throws IOException {
        folder.close();
    }
}

package dev.txprops.catalogue.saga;

import static dev.txprops.sim.Invariant.require;

import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.catalogue.saga.Services.Service;
import dev.txprops.sim.World;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What must be true of each saga, judged by the ledgers and by what left the system. */
public final class SagaInvariants {
    /** A saga that was refused, or has begun to walk back, has sent nothing out of the system. */
    public static final String NO_IRREVERSIBLE_EFFECT = "no irreversible effect";

    /** In the end every step is done once, or every done step is undone once, and the money adds up. */
    public static final String ALL_OR_NOTHING = "all or nothing";

    /** At most one reservation of a book is done and not undone. */
    public static final String ONE_BORROWER = "a book has one borrower";

    /** In the end no saga is still waiting in a log or an outbox. */
    public static final String EVERY_SAGA_ENDS = "every saga ends";

    private static final List<String> DONE = List.of("done");
    private static final Set<List<String>> NO_TRACE = Set.of(List.of(), List.of("refused"), List.of("done", "undone"));

    private final Services services;
    private final String id;

    private SagaInvariants(Services services, String id) {
        this.services = services;
        this.id = id;
    }

    /** Adds the four invariants. */
    public static void addTo(World world, Services services) {
        services.backlogs.forEach((place, backlog) -> world.eventually(
                EVERY_SAGA_ENDS, () -> require(backlog.get().isEmpty(), "%s is still in %s", backlog.get(), place)));
        for (String id : services.ids()) {
            SagaInvariants saga = new SagaInvariants(services, id);
            world.always(NO_IRREVERSIBLE_EFFECT, saga::sentNothingIfAborted);
            world.always(ALL_OR_NOTHING, saga::repeatsNothing);
            world.eventually(ALL_OR_NOTHING, saga::isAllOrNothing);
        }
        world.eventually(ALL_OR_NOTHING, () -> services.all().forEach(service -> moneyAddsUp(services, service)));
        world.always(ONE_BORROWER, () -> services.all().forEach(SagaInvariants::lendsEachBookOnce));
    }

    private void sentNothingIfAborted() {
        for (Service service : services.all()) {
            String message = service.mail().get().get(id);
            if (message != null) {
                String sent = "but %s has already sent \"%s\"\n%s";
                String sender = service.node().name();
                for (Service other : services.all()) {
                    require(
                            !other.entries(id).contains("refused"),
                            "%s refused %s, so it must abort, " + sent,
                            other.node().name(),
                            id,
                            sender,
                            message,
                            this);
                }
                require(!isAborted(), "%s is aborted, " + sent, id, sender, message, this);
            }
        }
    }

    private void repeatsNothing() {
        for (Service service : services.all()) {
            List<String> entries = service.entries(id);
            require(
                    entries.equals(DONE) || NO_TRACE.contains(entries),
                    "%s did a step, or an undo, twice for %s\n%s",
                    service.node().name(),
                    id,
                    this);
        }
    }

    private void isAllOrNothing() {
        boolean all =
                services.all().stream().allMatch(service -> service.entries(id).equals(DONE));
        boolean nothing = services.all().stream().allMatch(service -> NO_TRACE.contains(service.entries(id)));
        require(all || nothing, "%s is left half done\n%s", id, this);
        require(!services.told(id, !all), "the clerk was told that %s %s\n%s", id, all ? "aborted" : "completed", this);
        for (Service service : services.all()) {
            require(
                    !all
                            || !service.step().irreversible()
                            || service.mail().get().containsKey(id),
                    "%s completed, but %s sent nothing",
                    id,
                    service.node().name());
        }
    }

    private static void moneyAddsUp(Services services, Service service) {
        long owed = service.step().amount()
                * services.ids().stream()
                        .filter(id -> service.entries(id).equals(DONE))
                        .count();
        long total = Long.parseLong(service.database()
                .column("SELECT coalesce(sum(amount), 0) FROM ledger")
                .get(0));
        require(
                total == owed,
                "the ledger of %s adds up to %s, not %s",
                service.node().name(),
                total,
                owed);
    }

    private static void lendsEachBookOnce(Service service) {
        if (service.step() == LendingStep.RESERVE) {
            List<String> books =
                    service.database().column("SELECT book FROM ledger GROUP BY book HAVING sum(amount) > 1");
            require(books.isEmpty(), "book %s is reserved by more than one loan", String.join(", ", books));
        }
    }

    private boolean isAborted() {
        return services.told(id, false)
                || services.all().stream()
                        .anyMatch(service -> service.entries(id).contains("undone"));
    }

    /** The saga's entries in every ledger. */
    @Override
    public String toString() {
        return services.all().stream()
                .map(service -> service.node().name() + " " + service.entries(id))
                .collect(Collectors.joining(", ", "ledgers: ", ""));
    }

    /** Adds what some run must reach, so that a protocol which does nothing cannot pass. */
    static void addGoalsTo(World world, Services services) {
        SagaInvariants saga = new SagaInvariants(services, services.ids().get(0));
        Service first = services.all().get(0);
        Service last = services.all().get(services.all().size() - 1);
        world.sometimes(
                "a saga completes and sends its message",
                () -> services.all().size() > 1 && last.mail().get().containsKey(saga.id));
        world.sometimes("a saga walks back", () -> first.entries(saga.id).contains("undone"));
        world.sometimes(
                "two loans compete for a book",
                () -> first.step() == LendingStep.RESERVE
                        && !first.database()
                                .rows(
                                        "SELECT 1 FROM ledger a JOIN ledger b USING (book) WHERE a.entry = 'done' AND b.entry = 'refused'")
                                .isEmpty());
        world.sometimes(
                "a saga completes in spite of a crash",
                () -> services.nodes.stream().anyMatch(node -> node.crashes() > 0)
                        && last.entries(saga.id).equals(DONE));
    }
}

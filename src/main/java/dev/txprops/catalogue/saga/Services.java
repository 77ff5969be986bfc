package dev.txprops.catalogue.saga;

import dev.txprops.catalogue.lending.LedgerAction;
import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.port.Clock;
import dev.txprops.port.EffectSink;
import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.Direction;
import dev.txprops.protocol.saga.IdempotentStep;
import dev.txprops.protocol.saga.Neighbour;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.saga.SagaStep;
import dev.txprops.sim.Database;
import dev.txprops.sim.Effects;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The wiring of {@link Sagas}: a node and a SQLite file for each step, tied together in one of the two styles. */
public final class Services {
    private static final Duration TIMEOUT = Duration.ofSeconds(1);

    /** The constructor of an orchestrator. */
    @FunctionalInterface
    public interface OrchestratorFactory {
        /** Builds one. */
        Orchestrator build(DataSource log, List<Orchestrator.Stage> flow, Clock clock);
    }

    /** The constructor of a service in a choreography. */
    @FunctionalInterface
    public interface ChoreographedFactory {
        /** Builds one. */
        Choreographed build(DataSource database, Action action, Neighbour previous, Neighbour next);
    }

    /** The constructor of a step's own work. */
    @FunctionalInterface
    interface ActionFactory {
        Action build(LendingStep step, ToIntFunction<String> bookOf, Predicate<String> refuses, EffectSink mail);
    }

    /**
     * One service, as invariants see it.
     *
     * @param step what it does
     * @param node its process
     * @param database its file
     * @param mail what it has sent out of the system, by key; always empty for an undoable step
     */
    public record Service(LendingStep step, Node node, Database database, Supplier<Map<String, String>> mail) {
        /** Returns the ledger's entries for a loan, in order: {@code done}, {@code refused} or {@code undone}. */
        public List<String> entries(String id) {
            // A loop, as invariants call this many times after every step.
            List<String> entries = new ArrayList<>();
            for (List<@Nullable Object> row : database.rows("SELECT loan, entry FROM ledger")) {
                if (id.equals(row.get(0))) {
                    entries.add(String.valueOf(row.get(1)));
                }
            }
            return Collections.unmodifiableList(entries);
        }
    }

    /** For each store that queues work, the sagas that it has yet to move on. */
    final Map<String, Supplier<List<String>>> backlogs = new LinkedHashMap<>();
    /** Every node that runs part of the protocol. */
    final List<Node> nodes = new ArrayList<>();

    private final World world;
    private final Sagas sagas;
    private final List<Service> services = new ArrayList<>();
    private final List<Action> actions = new ArrayList<>();
    private final History<String> told;

    /** Builds the services, without a style, clerks or invariants. */
    public Services(World world, Sagas sagas) {
        this(world, sagas, LedgerAction::new);
    }

    Services(World world, Sagas sagas, ActionFactory newAction) {
        this.world = world;
        this.sagas = sagas;
        told = world.history("the clerk is told");
        for (LendingStep step : sagas.steps()) {
            int number = services.size() + 1;
            Node node = world.node(step.service()).withTimeout(TIMEOUT);
            Database database = node.sqlite(LedgerAction.SCHEMA + IdempotentStep.SCHEMA + Choreographed.SCHEMA);
            Effects mail = step.irreversible() ? world.effects("outside world") : null;
            actions.add(newAction.build(
                    step,
                    id -> sagas.loan(id).book(),
                    id -> sagas.loan(id).refusedAt() == number,
                    mail == null ? (key, message) -> {} : mail));
            services.add(new Service(step, node, database, mail == null ? Map::of : mail::received));
            nodes.add(node);
        }
    }

    /** Adds an orchestrator, on whose node a clerk runs each saga. */
    public Services orchestrated(
            OrchestratorFactory newOrchestrator, BiFunction<DataSource, Action, SagaStep> newStep) {
        List<Orchestrator.Stage> flow = new ArrayList<>();
        for (Service service : services) {
            Action action = actions.get(flow.size());
            flow.add(new Orchestrator.Stage(
                    service.node.serve(SagaStep.class, () -> newStep.apply(service.database, action)),
                    service.step.irreversible()));
        }
        Node node = world.node("orchestrator");
        Database log = node.sqlite(Orchestrator.SCHEMA);
        Supplier<Orchestrator> running = node.memory(() -> newOrchestrator.build(log, flow, world.clock()));
        node.onRestart("recovery", () -> running.get().recover());
        for (String id : sagas.ids()) {
            node.actor(
                    id.replace("loan", "clerk"),
                    () -> told.add(answer(id, running.get().run(id))));
        }
        backlogs.put("the orchestrator's log", () -> log.column("SELECT saga FROM log"));
        nodes.add(node);
        return this;
    }

    /** Gives each service an inbox and a relay, and adds a clerk for each saga who sends its first message. */
    public Services choreographed(ChoreographedFactory newService) {
        List<Neighbour> chain = new ArrayList<>(List.of(Neighbour.NOBODY));
        for (Service service : services) {
            int place = chain.size();
            Supplier<Choreographed> running = service.node.memory(() -> newService.build(
                    service.database, actions.get(place - 1), chain.get(place - 1), chain.get(place + 1)));
            chain.add(service.node.inbox(Neighbour.class, running));
            service.node.background("relay", () -> running.get().relay());
            backlogs.put(
                    "the outbox of " + service.node.name(), () -> service.database.column("SELECT saga FROM outbox"));
        }
        chain.add(Neighbour.NOBODY);
        for (String id : sagas.ids()) {
            world.actor(
                    id.replace("loan", "clerk"),
                    () -> world.clock().untilAnswered(() -> chain.get(1).receive(id, Direction.FORWARD)));
        }
        return this;
    }

    /** Returns the saga ids. */
    public List<String> ids() {
        return sagas.ids();
    }

    /** Returns the services, in the order of the flow. */
    public List<Service> all() {
        return Collections.unmodifiableList(services);
    }

    /** For invariants: whether a clerk has heard that the saga completed, or that it did not. Only an orchestrator answers. */
    public boolean told(String id, boolean completed) {
        return told.entries().contains(answer(id, completed));
    }

    private static String answer(String id, boolean completed) {
        return id + (completed ? " completed" : " aborted");
    }
}

package dev.txprops.sim.internal.serial;

import dev.txprops.sim.World;
import dev.txprops.sim.internal.model.Rules;
import dev.txprops.sim.internal.model.Scheduler;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Really runs a workload's requests one at a time, in the orders that are asked for, and remembers how each ended. */
public final class SerialOrders {
    /** Builds a world and runs it. */
    @FunctionalInterface
    public interface Runner {
        Requests run(Consumer<World> wiring, Rules rules, Scheduler scheduler);
    }

    /** How an order ended, and why it does not count if it broke down on the way. */
    record Outcome(@Nullable Ending ending, @Nullable Violation breakdown) {}

    private record Key(Consumer<World> wiring, Order order) {}

    private static final int MOST_REMEMBERED = 2 * SerialJudge.MOST_RUNS;

    private final Runner runner;
    private final Map<Key, Outcome> outcomes = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<List<String>, KeyColumns> schemas = new HashMap<>();

    public SerialOrders(Runner runner) {
        this.runner = runner;
    }

    /** The trace of a run that has ended and given back its stores, with a violation if no order ends as it did. */
    public Trace judge(Consumer<World> wiring, Requests run) {
        Ending ending = run.ending;
        if (ending != null && run.engine.trace().violation() == null) {
            Rules rules = run.engine
                    .rules()
                    .withMaxFaults(0)
                    .ignoringSeen(name -> true)
                    .checking(run.due.iterator().next());
            Violation violation = new SerialJudge(run, ending, order -> outcome(wiring, rules, order)).violation();
            if (violation != null) {
                run.engine.fail(violation);
            }
        }
        return run.engine.trace();
    }

    private Outcome outcome(Consumer<World> wiring, Rules rules, Order order) {
        Key key = new Key(wiring, order);
        Outcome outcome = outcomes.get(key);
        if (outcome == null) {
            Requests run = runner.run(wiring, rules, new OneAtATime(order));
            outcome = new Outcome(run.ending, run.engine.trace().violation());
            outcomes.put(key, outcome);
            if (outcomes.size() > MOST_REMEMBERED) {
                outcomes.remove(outcomes.keySet().iterator().next());
            }
        }
        return outcome;
    }

    /** Asks the databases once for each schema, as that takes longer than a run. */
    KeyColumns keyColumns(List<State.Table> tables, Map<String, DataSource> databases) throws SQLException {
        List<String> schema = tables.stream()
                .filter(table -> databases.containsKey(table.store()))
                .map(table -> KeyColumns.nameOf(table) + table.columns())
                .toList();
        KeyColumns keys = schemas.get(schema);
        if (keys == null) {
            keys = KeyColumns.of(tables, databases);
            schemas.put(schema, keys);
        }
        return keys;
    }
}

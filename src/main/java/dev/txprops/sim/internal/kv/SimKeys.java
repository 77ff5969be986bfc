package dev.txprops.sim.internal.kv;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.Reply;
import dev.txprops.sim.Keys;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Resource;
import dev.txprops.sim.internal.runtime.Task;
import dev.txprops.sim.internal.runtime.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Puts a key-value server under the scheduler: what invariants and pages see of it, and when its leases end. */
public final class SimKeys implements Keys {
    final Engine engine;
    final String name;
    final Resource resource;
    final List<SimKeyValue> open = new ArrayList<>();

    private final KeyValueStore server;
    private final KeyValue observer;
    private final Set<String> written = new TreeSet<>();
    private final Map<String, Timers.Timer> leases = new TreeMap<>();

    public SimKeys(Engine engine, String name, KeyValueStore server) {
        this.engine = engine;
        this.name = name;
        this.server = server;
        this.resource = engine.newResource();
        this.observer = server.connect();
        engine.show(this::addTo);
    }

    @Override
    public KeyValue connect() {
        Task opener = engine.task();
        SimKeyValue connection = new SimKeyValue(this, server.connect(), opener == null ? null : opener.host());
        open.add(connection);
        return connection;
    }

    @Override
    public Optional<String> get(String key) {
        engine.task();
        resource.read();
        return observer.get(key);
    }

    /** Hears of each command that the server ran. */
    void ran(Command command, Reply reply, @Nullable Task by) {
        if (command instanceof Command.Get || reply instanceof Reply.Nil || reply instanceof Reply.Failure) {
            return;
        }
        resource.change();
        String key = command.key();
        written.add(key);
        if (command instanceof Command.Add) {
            return;
        }
        engine.timers().cancel(leases.remove(key));
        Duration lease = command instanceof Command.PutIfAbsent put
                ? put.lease()
                : command instanceof Command.Expire expire && reply.equals(new Reply.Count(1))
                        ? expire.lease()
                        : Duration.ZERO;
        if (lease.toMillis() > 0) {
            if (by == null) {
                throw engine.mistake("only an actor can give a key a time to live, not the wiring");
            }
            // A key expires only strictly after its deadline.
            leases.put(
                    key,
                    engine.timers()
                            .add(
                                    name + " " + key,
                                    by.host(),
                                    lease.plusMillis(1),
                                    key + " expires",
                                    () -> leases.remove(key)));
        }
    }

    public void closeConnections() {
        List.copyOf(open).forEach(SimKeyValue::drop);
        observer.close();
    }

    private void addTo(State state) {
        List<List<String>> rows = new ArrayList<>();
        written.forEach(key -> observer.get(key).ifPresent(value -> rows.add(List.of(key, value))));
        state.tables().add(new State.Table(name, "keys", List.of("key", "value"), rows));
        leases.forEach(
                (key, lease) -> state.holds().add(new State.Hold(lease.owner().name(), "lease on " + key)));
        open.forEach(connection -> state.holds().addAll(connection.watches));
    }
}

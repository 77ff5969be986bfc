package dev.txprops.sim.internal;

import dev.txprops.port.Clock;
import dev.txprops.port.Ids;
import dev.txprops.port.KeyValueStore;
import dev.txprops.sim.Block;
import dev.txprops.sim.Database;
import dev.txprops.sim.Effects;
import dev.txprops.sim.History;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.Keys;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.jdbc.Backends;
import dev.txprops.sim.internal.jdbc.SimDatabase;
import dev.txprops.sim.internal.jdbc.sqlite.SqliteSchema;
import dev.txprops.sim.internal.kv.InMemoryStore;
import dev.txprops.sim.internal.kv.SimKeys;
import dev.txprops.sim.internal.net.Network;
import dev.txprops.sim.internal.node.Crashes;
import dev.txprops.sim.internal.node.SimNode;
import dev.txprops.sim.internal.node.Site;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Host;
import dev.txprops.sim.internal.runtime.VirtualClock;
import dev.txprops.sim.internal.serial.Requests;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Builds the parts of one run. */
final class SimWorld implements World, Site {
    private final Engine engine;
    private final Requests requests;
    private final Backends databases;
    private final @Nullable KeyValueStore backend;
    private final Set<String> nodeNames = new HashSet<>();
    private final Set<String> taskNames = new HashSet<>();
    private final List<Runnable> closers = new ArrayList<>();
    private final Chance chance;
    private final Network network;
    private final Crashes crashes = new Crashes();

    SimWorld(Engine engine, Requests requests, Backends databases, @Nullable KeyValueStore backend) {
        this.engine = engine;
        this.requests = requests;
        this.databases = databases;
        this.backend = backend;
        this.chance = new Chance(engine);
        this.network = new Network(engine);
        engine.addEvents(crashes);
    }

    @Override
    public Node node(String name) {
        SimNode node = new SimNode(this, engine, unique(nodeNames, name));
        crashes.add(node);
        return node;
    }

    @Override
    public void actor(String name, Block body) {
        Node node = node(name);
        node.actor(node.name(), body);
    }

    @Override
    public Keys keys(String name) {
        KeyValueStore server = backend != null ? backend : new InMemoryStore(engine.timers()::now);
        SimKeys keys = new SimKeys(engine, unique(nodeNames, name), server);
        closers.add(keys::closeConnections);
        return keys;
    }

    @Override
    public Requests requests() {
        return requests;
    }

    @Override
    public Network network() {
        return network;
    }

    @Override
    public Database database(Host node, String schema) {
        String name = unique(nodeNames, node.name() + ".db");
        SimDatabase database = new SimDatabase(engine, node, name, databases.borrow(new SqliteSchema(schema)));
        requests.addDatabase(name, database);
        closers.add(database::closeConnections);
        return database;
    }

    @Override
    public Effects effects(String name) {
        return new SimEffects(engine, unique(nodeNames, name));
    }

    @Override
    public <T> History<T> history(String name) {
        return new SimHistory<>(engine, name);
    }

    @Override
    public Clock clock() {
        return engine::sleep;
    }

    @Override
    public java.time.Clock wallClock() {
        return new VirtualClock(engine, ZoneOffset.UTC);
    }

    @Override
    public Ids ids() {
        return chance;
    }

    @Override
    public UUID uuid() {
        return UUID.nameUUIDFromBytes(chance.next().getBytes(StandardCharsets.UTF_8));
    }

    @Override
    public Random random() {
        return chance;
    }

    @Override
    public void always(String name, Block check) {
        engine.invariants().always(name, check);
    }

    @Override
    public void eventually(String name, Block check) {
        engine.invariants().eventually(name, check);
    }

    @Override
    public void sometimes(String name, BooleanSupplier condition) {
        engine.invariants().sometimes(name, condition);
    }

    @Override
    public void serializable(String... leftOut) {
        requests.serializable(leftOut);
    }

    @Override
    public void retrySafe(String... leftOut) {
        requests.retrySafe(leftOut);
    }

    /** A slash would read as a call in a choice's name. */
    @Override
    public String taskName(String name) {
        return unique(taskNames, name.replace('/', '-'));
    }

    void closeStores() {
        closers.forEach(Runnable::run);
    }

    private static String unique(Set<String> taken, String name) {
        if (name.isBlank()) {
            throw new Inconclusive("every node, store and actor needs a name that is not blank");
        }
        String candidate = name;
        for (int number = 2; !taken.add(candidate); number++) {
            candidate = name + "-" + number;
        }
        return candidate;
    }
}

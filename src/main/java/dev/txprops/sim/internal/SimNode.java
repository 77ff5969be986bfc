package dev.txprops.sim.internal;

import dev.txprops.port.OutcomeUnknown;
import dev.txprops.sim.Block;
import dev.txprops.sim.Call;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Node;
import dev.txprops.sim.internal.model.State;
import dev.txprops.sim.internal.model.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A process and its lives. */
final class SimNode implements Node {
    final Set<Fault> faults = EnumSet.noneOf(Fault.class);
    final long memory;

    /** What a crash must wipe or close, in order. */
    final List<Runnable> onCrash = new ArrayList<>();

    /** Whether this life has done anything. Crashing one that has not would show nothing new. */
    boolean active;

    @Nullable
    Duration timeout;

    Function<String, ? extends Exception> failure = OutcomeUnknown::new;

    private final SimWorld world;
    private final Engine engine;
    private final String name;
    private final List<Runnable> onRestart = new ArrayList<>();
    private final List<Task> idlePasses = new ArrayList<>();
    private final List<Call> calls = new ArrayList<>();
    private int crashes;
    private int version;

    SimNode(SimWorld world, Engine engine, String name) {
        this.world = world;
        this.engine = engine;
        this.name = name;
        this.memory = engine.newResource();
        allow(engine.rules.faults());
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Database database(String schema) {
        return world.database(this, schema);
    }

    @Override
    public void actor(String name, Block body) {
        engine.requireWiring();
        String unique = world.taskName(name);
        engine.start(new Task(unique, unique, this, () -> {
            body.run();
            stateChanged();
        }));
    }

    @Override
    public void onRestart(String name, Block recovery) {
        engine.requireWiring();
        String unique = world.taskName(this.name + " " + name);
        onRestart.add(() -> startInThisLife(unique, () -> {
            while (!survives(recovery)) {
                world.clock().sleep(Duration.ofMillis(100));
            }
            stateChanged();
        }));
    }

    @Override
    public void background(String name, Block pass) {
        engine.requireWiring();
        String unique = world.taskName(this.name + " " + name);
        Runnable start = () -> startInThisLife(unique, () -> repeat(pass));
        onRestart.add(start);
        start.run();
    }

    private void startInThisLife(String task, Block body) {
        engine.start(new Task(crashes == 0 ? task : task + " " + (crashes + 1), name, this, body));
    }

    private void repeat(Block pass) throws Exception {
        Task task = engine.actor("run a pass");
        while (true) {
            int before = version;
            task.metFault = false;
            if (!survives(pass)) {
                world.clock().sleep(Duration.ofMillis(100));
            } else if (version == before && !task.metFault) {
                idlePasses.add(task);
                engine.suspend(task, null);
            }
        }
    }

    /** Returns false if a fault's exception escaped from {@code work}. */
    boolean survives(Block work) throws Exception {
        Task task = engine.actor("run a pass");
        try {
            work.run();
            engine.requireAlive(task, null);
            return true;
        } catch (Exception thrown) {
            engine.requireAlive(task, thrown);
            if (engine.escapes.comesFromFault(thrown)) {
                return false;
            }
            throw thrown;
        }
    }

    /** Wakes the idle passes: a commit changed this node's data, or one of its tasks ended. */
    void stateChanged() {
        version++;
        engine.writes |= memory;
        idlePasses.forEach(engine::wake);
        idlePasses.clear();
    }

    @Override
    public <T> Supplier<T> memory(Supplier<T> factory) {
        return new PerLife<>(engine, this, factory);
    }

    @Override
    public <T> T serve(Class<T> api, Supplier<? extends T> factory) {
        return new Service(engine, this, memory(factory)).stub(api);
    }

    @Override
    public <T> T inbox(Class<T> api, Supplier<? extends T> factory) {
        return new Inbox(engine, this, memory(factory)).stub(api);
    }

    @Override
    public Lock lock(String name) {
        return new SimLock(engine, this, name);
    }

    @Override
    public void await(String what, BooleanSupplier condition) {
        engine.step(
                engine.actor("await"), new Operation(Step.Kind.LOCAL, "", () -> what).onlyWhen(condition, () -> what));
        // Once more, so that what the condition reads counts in this step's footprint.
        engine.writes |= memory;
        engine.observing = true;
        boolean unused = condition.getAsBoolean();
        engine.observing = false;
    }

    @Override
    public Node withTimeout(Duration timeout) {
        this.timeout = timeout;
        return this;
    }

    @Override
    public Node withFaults(Fault... faults) {
        allow(List.of(faults));
        return this;
    }

    private void allow(Collection<Fault> more) {
        faults.addAll(more);
        engine.trace.declaredFaults.addAll(more);
    }

    @Override
    public Node failingWith(Function<String, ? extends Exception> exception) {
        this.failure = exception;
        return this;
    }

    @Override
    public void highlight(String label, BooleanSupplier condition) {
        engine.inspectables.add(state -> {
            if (condition.getAsBoolean()) {
                state.holds().add(new State.Hold(name, label));
            }
        });
    }

    @Override
    public List<Call> calls() {
        engine.reads |= memory;
        return Collections.unmodifiableList(calls);
    }

    void served(Call call) {
        calls.add(call);
        engine.changed(memory);
        stateChanged();
    }

    @Override
    public int crashes() {
        engine.reads |= memory;
        return crashes;
    }

    boolean mayCrash() {
        return active && faults.contains(Fault.CRASH);
    }

    void crash() {
        crashes++;
        active = false;
        idlePasses.clear();
        engine.changed(memory);
        // A message in flight has no thread yet, and belongs to no life.
        List<Task> living = engine.tasks.stream()
                .filter(task -> task.node == this && task.carrier != null)
                .toList();
        living.forEach(engine::kill);
        living.forEach(task -> task.onCrash.run());
        onCrash.forEach(Runnable::run);
        onRestart.forEach(Runnable::run);
    }
}

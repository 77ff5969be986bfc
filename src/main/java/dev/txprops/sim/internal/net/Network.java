package dev.txprops.sim.internal.net;

import dev.txprops.sim.Block;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.runtime.Engine;
import dev.txprops.sim.internal.runtime.Operation;
import dev.txprops.sim.internal.runtime.Task;
import java.util.function.Supplier;

/** Carries calls and messages between nodes. */
public final class Network {
    final Engine engine;

    public Network(Engine engine) {
        this.engine = engine;
    }

    /** Returns a stub whose methods call {@code target} at {@code address}, and wait for the reply. */
    public <T> T serve(Address address, Class<T> api, Supplier<? extends T> target) {
        return new RemoteService(this, address, target).stub(api);
    }

    /** Returns a stub whose methods send one-way messages to {@code target} at {@code address}. */
    public <T> T inbox(Address address, Class<T> api, Supplier<? extends T> target) {
        return new Inbox(this, address, target).stub(api);
    }

    /** Puts a message in flight, to arrive at any later step and in whatever life its destination is then. */
    Task post(String name, Envelope envelope, Supplier<String> text, Block handler) {
        Task delivery = new Task(name, envelope.destination().name(), envelope.destination(), handler);
        engine.post(delivery, new Operation(Step.Kind.DELIVERY, envelope.sender(), text));
        return delivery;
    }
}

package dev.txprops.sim.internal.net;

import dev.txprops.sim.internal.jdbc.Request;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.runtime.Operation;
import dev.txprops.sim.internal.runtime.Task;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One-way messages, through a durable queue that delivers at least once and in any order. */
final class Inbox extends Endpoint {
    Inbox(Network network, Address address, Supplier<?> target) {
        super(network, address, target);
    }

    @Override
    @Nullable
    Object send(Task sender, Request message) throws Exception {
        if (message.method().getReturnType() != void.class) {
            throw engine.mistake(
                    "an inbox sends no reply, so " + message.method().getName() + " must be void");
        }
        Move move = engine.step(
                sender,
                network.crossing(
                        new Operation(Step.Kind.SEND, node.name(), message::text)
                                .risking(node, Move.LOSE_REQUEST, Move.LOSE_REPLY, Move.DELAY, Move.DUPLICATE),
                        sender.host(),
                        node,
                        true));
        Network.Reach reach = network.reachQueue(move, sender.host(), node);
        String obstacle = reach == Network.Reach.BOTH_WAYS ? "" : ": " + network.obstacle(sender.host(), node);
        if (move == Move.LOSE_REQUEST || reach == Network.Reach.NONE) {
            engine.result("never arrives" + obstacle);
            throw unanswered(sender, message, "the message to " + node.name() + " was lost");
        }
        if (move == Move.DELAY) {
            enqueue(sender.nextMessage(), message, "arrives late").straggling();
        } else {
            enqueue(sender.nextMessage(), message, "arrives");
        }
        if (move == Move.DUPLICATE) {
            engine.result("two copies are in flight");
            enqueue(sender.nextMessage(), message, "arrives: the duplicate").straggling();
        }
        if (move == Move.DELAY || move == Move.LOSE_REPLY || reach != Network.Reach.BOTH_WAYS) {
            engine.result("in flight, but not acknowledged" + obstacle);
            throw unanswered(sender, message, "the message to " + node.name() + " was not acknowledged");
        }
        return null;
    }

    private Task enqueue(String name, Request message, String how) {
        Runnable again = () -> enqueue(name + "+", message, "arrives again");
        Task delivery = post(name, message, how, () -> {
            Exception failure = serve(message).failure();
            if (failure != null) {
                if (!engine.exceptions().comesFromFault(failure)) {
                    throw failure;
                }
                again.run();
            }
        });
        return delivery.onCrash(again);
    }
}

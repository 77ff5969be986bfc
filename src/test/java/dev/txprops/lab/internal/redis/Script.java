package dev.txprops.lab.internal.redis;

import dev.txprops.port.Clock;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;

/** Requests over three connections and three keys, which can be played on any store. */
record Script(List<Request> requests) {
    private static final int CONNECTIONS = 3;

    /** A lease that ends within a script. The store's time passes it before the next request. */
    private static final Duration BRIEF = Duration.ofMillis(1);

    enum Kind {
        SEND,
        WATCH,
        UNWATCH,
        EXEC,
        RECONNECT
    }

    /** The key is for a WATCH; the commands are for a SEND, which has one, or an EXEC. */
    record Request(int connection, Kind kind, String key, List<Command> commands) {
        @Override
        public String toString() {
            return connection + ": " + kind + " " + key + (commands.isEmpty() ? "" : commands);
        }
    }

    static Arbitrary<Script> arbitrary() {
        Arbitrary<String> keys = Arbitraries.of("a", "a", "b", "c");
        Arbitrary<String> values = Arbitraries.of(
                "0",
                "0",
                "1",
                "1",
                "-1",
                "x",
                "",
                " 1",
                "+1",
                "01",
                "-0",
                "1.0",
                "\u0661",
                "a b\r\n",
                "9223372036854775807",
                "-9223372036854775808",
                "9223372036854775808");
        Arbitrary<Long> amounts = Arbitraries.of(1L, 1L, -1L, 0L, 7L, Long.MAX_VALUE, Long.MIN_VALUE);
        Arbitrary<Duration> leases = Arbitraries.of(Duration.ofHours(1), Duration.ZERO, Duration.ofMillis(-1));
        Arbitrary<Command> commands = Arbitraries.<Command>oneOf(
                keys.map(Command.Get::new),
                keys.map(Command.Delete::new),
                Combinators.combine(keys, values).as(Command.Put::new),
                Combinators.combine(keys, amounts).as(Command.Add::new),
                Combinators.combine(keys, leases).as(Command.Expire::new),
                Combinators.combine(keys, values, leases).as(Command.PutIfAbsent::new));
        // Inside EXEC the server's time stands still, so there a brief lease races with nothing.
        Arbitrary<Command> queued = Arbitraries.frequencyOf(
                Tuple.of(30, commands), Tuple.of(1, keys.map(key -> new Command.PutIfAbsent(key, "1", BRIEF))));
        Arbitrary<Integer> on = Arbitraries.integers().between(0, CONNECTIONS - 1);
        Arbitrary<Request> requests = Arbitraries.frequencyOf(
                Tuple.of(
                        8,
                        Combinators.combine(on, commands).as((c, one) -> new Request(c, Kind.SEND, "", List.of(one)))),
                Tuple.of(6, Combinators.combine(on, keys).as((c, key) -> new Request(c, Kind.WATCH, key, List.of()))),
                Tuple.of(
                        6,
                        Combinators.combine(on, queued.list().ofMaxSize(3))
                                .as((c, block) -> new Request(c, Kind.EXEC, "", block))),
                Tuple.of(1, on.map(c -> new Request(c, Kind.UNWATCH, "", List.of()))),
                Tuple.of(1, on.map(c -> new Request(c, Kind.RECONNECT, "", List.of()))));
        return requests.list()
                .ofMinSize(1)
                .ofMaxSize(40)
                .withSizeDistribution(RandomDistribution.uniform())
                .map(Script::new);
    }

    /** Returns every reply, and then what each key holds. */
    List<Object> playOn(KeyValueStore store, Clock time) {
        List<KeyValue> connections =
                Stream.generate(store::connect).limit(CONNECTIONS).collect(Collectors.toCollection(ArrayList::new));
        List<Object> replies = new ArrayList<>();
        for (Request request : requests) {
            KeyValue connection = connections.get(request.connection);
            switch (request.kind) {
                case SEND -> replies.add(connection.send(request.commands.get(0)));
                case EXEC -> replies.add(connection.exec(request.commands.toArray(Command[]::new)));
                case WATCH -> connection.watch(request.key);
                case UNWATCH -> connection.unwatch();
                case RECONNECT ->
                    connections.set(request.connection, store.connect()).close();
            }
            if (request.commands.stream()
                    .anyMatch(one -> one instanceof Command.PutIfAbsent put
                            && put.lease().equals(BRIEF))) {
                time.sleep(BRIEF.multipliedBy(3));
            }
        }
        Stream.of("a", "b", "c").map(connections.get(0)::get).forEach(replies::add);
        connections.forEach(KeyValue::close);
        return replies;
    }
}

package dev.txprops.lab.internal.redis;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.port.Reply;
import java.util.List;
import java.util.Optional;

/** The in-memory store with one WATCH rule changed on purpose. */
enum WrongRule {
    WATCHING_AGAIN_STARTS_AFRESH,
    UNWATCH_DOES_NOTHING,
    WRITING_THE_SAME_VALUE_IS_NO_CHANGE,
    AN_EMPTY_EXEC_NEVER_FAILS;

    KeyValueStore bend(KeyValueStore store) {
        return () -> new KeyValue() {
            private final KeyValue right = store.connect();

            @Override
            public Reply send(Command command) {
                boolean skipped = WrongRule.this == WRITING_THE_SAME_VALUE_IS_NO_CHANGE
                        && command instanceof Command.Put put
                        && right.get(put.key()).equals(Optional.of(put.value()));
                return skipped ? Reply.OK : right.send(command);
            }

            @Override
            public void watch(String key) {
                if (WrongRule.this == WATCHING_AGAIN_STARTS_AFRESH) {
                    right.unwatch();
                }
                right.watch(key);
            }

            @Override
            public void unwatch() {
                if (WrongRule.this != UNWATCH_DOES_NOTHING) {
                    right.unwatch();
                }
            }

            @Override
            public Optional<List<Reply>> exec(Command... commands) {
                if (WrongRule.this == AN_EMPTY_EXEC_NEVER_FAILS && commands.length == 0) {
                    right.unwatch();
                }
                return right.exec(commands);
            }

            @Override
            public void close() {
                right.close();
            }
        };
    }
}

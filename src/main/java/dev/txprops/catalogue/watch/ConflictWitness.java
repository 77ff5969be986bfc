package dev.txprops.catalogue.watch;

import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.Reply;
import java.util.List;
import java.util.Optional;

/** The server, unchanged, but noting each EXEC that a watch refuses: a client retries those without telling anyone. */
record ConflictWitness(KeyValue real, Runnable onConflict) implements KeyValue {
    @Override
    public Optional<List<Reply>> exec(Command... commands) {
        Optional<List<Reply>> replies = real.exec(commands);
        if (replies.isEmpty()) {
            onConflict.run();
        }
        return replies;
    }

    @Override
    public Reply send(Command command) {
        return real.send(command);
    }

    @Override
    public void watch(String key) {
        real.watch(key);
    }

    @Override
    public void unwatch() {
        real.unwatch();
    }

    @Override
    public void close() {
        real.close();
    }
}

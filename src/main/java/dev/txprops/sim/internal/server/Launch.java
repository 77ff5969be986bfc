package dev.txprops.sim.internal.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How to start a {@link PrivateServer}. Its commands run in a fresh folder, so they can use relative paths.
 *
 * @param name what messages call the server
 * @param command the server, which must stay in the foreground
 * @param setup a command that must succeed first; empty for none
 * @param stopSignal the signal that ends the server at once, and its children too
 * @param refusesRoot whether root must run it as the user nobody
 */
public record Launch(
        String name,
        List<String> command,
        List<String> setup,
        Map<String, String> environment,
        String stopSignal,
        boolean refusesRoot) {
    public Launch(String name, List<String> command) {
        this(name, command, List.of(), Map.of(), "KILL", false);
    }

    public Launch after(List<String> setup) {
        return new Launch(name, command, setup, environment, stopSignal, refusesRoot);
    }

    /** Adds an environment variable, which, unlike an argument, other users of the machine cannot read. */
    public Launch with(String variable, String value) {
        Map<String, String> more = new HashMap<>(environment);
        more.put(variable, value);
        return new Launch(name, command, setup, more, stopSignal, refusesRoot);
    }

    public Launch stoppedBy(String stopSignal) {
        return new Launch(name, command, setup, environment, stopSignal, refusesRoot);
    }

    public Launch unprivileged() {
        return new Launch(name, command, setup, environment, stopSignal, true);
    }
}

package dev.txprops.sim.internal.runtime;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Something whose change a background pass can wait for: a whole {@link Resource}, or one key of it. */
public final class Signal {
    final Resource resource;
    final List<Pass> watchers = new ArrayList<>(0);
    private final Accesses accesses;

    Signal(Accesses accesses, Resource resource) {
        this.accesses = accesses;
        this.resource = resource;
    }

    /** If the code that runs now works for a pass, that pass depends on this signal. */
    public void watch() {
        Pass pass = accesses.pass;
        if (pass != null && !watchers.contains(pass)) {
            watchers.add(pass);
            // The order of two reads must not show in the order in which their passes wake.
            watchers.sort(Comparator.comparing(Pass::name));
            pass.watched.add(this);
        }
    }

    /** As {@link #raise}, for news that passes could give each other for ever, such as that a lock is free. */
    public void echo() {
        watchers.forEach(pass -> pass.echo(accesses.pass));
    }

    /** Makes each pass that depends on it run again. */
    public void raise() {
        watchers.forEach(pass -> pass.runAgain(0));
    }
}

package dev.txprops.search.internal.exhaustive;

import dev.txprops.sim.internal.model.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A scheduler that watches the user's plain variables, from the end of the wiring on. */
abstract class Watcher implements Scheduler {
    final PlainVariables variables;

    private final boolean watching;
    private final List<@Nullable Object> code = new ArrayList<>();
    private final List<Object> invariants = new ArrayList<>();
    private boolean wired;

    Watcher(PlainVariables variables, boolean watching) {
        this.variables = variables;
        this.watching = watching;
    }

    /** Since this was last asked. One that is not watching must assume so. */
    final boolean mayHaveChanged() {
        return !watching || variables.haveChanged();
    }

    @Override
    public final void sees(@Nullable Object usersObject) {
        if (!wired) {
            code.add(usersObject);
        } else if (watching) {
            variables.watch(usersObject);
        }
    }

    @Override
    public final void seesInvariant(Object check) {
        invariants.add(check);
    }

    @Override
    public final void wired() {
        wired = true;
        if (watching) {
            code.forEach(variables::watch);
            invariants.forEach(variables::watchInvariant);
        }
    }
}

package dev.txprops.sim.internal.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A simulator's databases. Resetting one is over ten times faster than making one, so runs share them. */
public final class Backends {
    /** A scenario that builds its schema from the workload would otherwise fill the disk. */
    private static final int MOST_IDLE = 48;

    private record Slot(Backend.Recipe recipe, Backend backend) {}

    private final List<Slot> idle = new ArrayList<>();
    private final List<Slot> lent = new ArrayList<>();

    /** Lends a backend until the run ends. */
    public Backend borrow(Backend.Recipe recipe) {
        int found = 0;
        while (found < idle.size() && !idle.get(found).recipe.equals(recipe)) {
            found++;
        }
        Slot slot = found < idle.size() ? idle.remove(found) : new Slot(recipe, recipe.create());
        lent.add(slot);
        return slot.backend;
    }

    public void endRun() {
        takeBack(MOST_IDLE);
    }

    public void close() {
        takeBack(0);
    }

    private void takeBack(int mostKept) {
        idle.addAll(0, lent);
        lent.clear();
        try {
            while (idle.size() > mostKept) {
                idle.remove(idle.size() - 1).backend.close();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}

package dev.txprops.search.internal.exhaustive;

import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Rules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a search finds out beforehand, from a run that takes no step.
 *
 * @param harmlessStarts the actors that use no part of the world before their first step, and so may as well start at once
 * @param objects the user's objects in that run: one that a later run meets too outlives runs
 */
record Preview(Set<String> harmlessStarts, Set<Object> objects) {
    static Preview of(Simulator simulator, Rules rules, Workload workload) {
        Set<String> actors = new HashSet<>();
        Watcher noStep = new Watcher(new PlainVariables(Set.of()), true) {
            @Override
            public @Nullable Choice pick(List<Choice> enabled) {
                return null;
            }

            @Override
            public boolean startsLate(String actor) {
                actors.add(actor);
                return false;
            }
        };
        actors.removeAll(simulator.run(workload.wiring(), rules, noStep).sensitiveStarts());
        return new Preview(actors, noStep.variables.met);
    }
}

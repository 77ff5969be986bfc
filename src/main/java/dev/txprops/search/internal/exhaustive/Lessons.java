package dev.txprops.search.internal.exhaustive;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a search has learned that it cannot ignore. It begins by assuming the best: that no plain variable changes, and
 * that nobody reads the time or a node's calls. When a run shows otherwise, it begins again.
 */
final class Lessons {
    /** What tells states apart, of all that need not. */
    final Set<String> facts = new HashSet<>();

    private final boolean promised;
    private @Nullable String changed;
    private @Nullable String blind;
    private boolean sessions;

    /** {@code promised} is whether the scenario says that its nodes are stateless. */
    Lessons(boolean promised) {
        this.promised = promised;
    }

    /** Whether runs that reach one state count as one. */
    boolean merging() {
        return promised && !sessions && !variablesMatter();
    }

    /** If so, any actor's start may matter too. */
    boolean variablesMatter() {
        return changed != null || blind != null;
    }

    /** Whether every step must count as dependent on every other. */
    boolean isBlind() {
        return blind != null;
    }

    /** Returns whether the search must begin again. */
    boolean learn(PlainVariables variables) {
        int before = stage();
        changed = changed == null ? variables.changed : changed;
        blind = blind == null ? variables.blind : blind;
        sessions |= variables.keepsASession;
        return stage() != before;
    }

    /** Returns whether the search must begin again. */
    boolean learn(Set<String> newFacts) {
        return merging() && facts.addAll(newFacts);
    }

    private int stage() {
        return isBlind() ? 3 : variablesMatter() ? 2 : merging() ? 0 : 1;
    }

    /** Why the search had to make more runs than it might have; null if it did not. */
    @Nullable
    String handicap() {
        if (blind != null) {
            return "No order of steps was skipped, because " + blind + ".";
        }
        if (merging() || (!promised && changed != null)) {
            return null;
        }
        if (!promised) {
            return "If all state is in the world's stores, Scenario.withStatelessNodes takes the search much further.";
        }
        return "Equal states were not merged, although the scenario promises stateless nodes, because "
                + (changed == null
                        ? "a key-value connection or a ThreadLocal is kept in a variable."
                        : changed + " changes.");
    }
}

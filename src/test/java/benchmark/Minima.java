package benchmark;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.jqwik.Scenario;
import dev.txprops.registry.internal.Registry;
import dev.txprops.search.internal.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How often a check shrinks a bug to its known minimum. The arguments are {@code bare} to take the small workloads away
 * or {@code usual} to keep them, the first and the last seed, and any scenarios to keep to.
 */
public final class Minima {
    /** Steps and faults, as {@code ./txprops check --exhaustive} proves them. */
    private static final Map<String, List<Integer>> KNOWN = new TreeMap<>(Map.ofEntries(
            known("two-phase/sequential", 8, 0),
            known("two-phase/volatile-prepare", 16, 1),
            known("two-phase/unlogged-decision", 25, 1),
            known("two-phase/no-recovery", 8, 1),
            known("two-phase/timeout-abort", 25, 1),
            known("two-phase/eager-recovery", 23, 1),
            known("two-phase/reused-id", 45, 2),
            known("saga/notify-early", 13, 0),
            known("saga/two-irreversible", 13, 0),
            known("saga/volatile-log", 6, 1),
            known("saga/undo-after-success", 15, 2),
            known("saga/late-action", 14, 2),
            known("saga/double-refund", 22, 1),
            known("saga/unguarded-reserve", 10, 0),
            known("saga/dual-write", 9, 1),
            known("watch/blind-increment", 2, 0),
            known("watch/check-then-act", 4, 0),
            known("watch/no-rewatch", 11, 0),
            known("watch/read-before-watch", 6, 0),
            known("watch/silent-reconnect", 7, 1),
            known("watch/expired-lease", 7, 1),
            known("watch/blind-resend", 6, 1)));

    private Minima() {}

    private static Map.Entry<String, List<Integer>> known(String name, int steps, int faults) {
        return Map.entry(name, List.of(steps, faults));
    }

    public static void main(String[] arguments) {
        boolean bare = arguments[0].equals("bare");
        List<String> names =
                arguments.length > 3 ? List.of(arguments).subList(3, arguments.length) : List.copyOf(KNOWN.keySet());
        Registry registry = Registry.load(null);
        int checks = 0;
        int hits = 0;
        for (int seed = Integer.parseInt(arguments[1]); seed <= Integer.parseInt(arguments[2]); seed++) {
            List<String> misses = new ArrayList<>();
            for (String name : names) {
                Scenario<?> scenario = registry.scenario(name);
                List<Integer> size = shrunk(bare ? scenario.withSmallWorkloads(List.of()) : scenario, seed);
                if (!size.equals(KNOWN.get(name))) {
                    misses.add(name + " " + size);
                }
            }
            checks += names.size();
            hits += names.size() - misses.size();
            System.out.println("seed " + seed + ": " + hits + " of " + checks + " so far; missed " + misses);
        }
    }

    /** Empty if the bug was not found. */
    private static List<Integer> shrunk(Scenario<?> scenario, int seed) {
        Finding finding = Checker.check(
                        Definition.of(scenario),
                        Settings.defaults().withSeed(seed).withWorkers(1),
                        Progress.SILENT)
                .finding();
        return finding == null
                ? List.of()
                : List.of(finding.size().steps(), finding.size().faults());
    }
}

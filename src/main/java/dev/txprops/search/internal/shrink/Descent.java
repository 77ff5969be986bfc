package dev.txprops.search.internal.shrink;

import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Workload;
import dev.txprops.sim.internal.model.Choice;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Goes downhill from one failure, by editing its schedule and by trying smaller workloads, until neither helps. */
final class Descent {
    private static final int TRIES_A_CANDIDATE = 100;

    private final Trials trials;
    /** What a search of each workload found, since descents from different failures meet the same ones. */
    private final Map<Object, Optional<Failure>> searched = new HashMap<>();

    Descent(Trials trials) {
        this.trials = trials;
    }

    Failure from(Failure failure) {
        Failure best = trimmed(failure);
        for (Optional<Failure> next = onASmallerWorkload(best); next.isPresent(); next = onASmallerWorkload(best)) {
            best = next.get();
        }
        return best;
    }

    /** Edits the schedule for as long as any edit makes it smaller. */
    Failure trimmed(Failure failure) {
        Failure best = failure;
        List<Supplier<List<Choice>>> edits = Edits.of(best.trace().schedule());
        Set<List<Choice>> tried = new HashSet<>();
        // Going on from the same place after a success saves trying the bold edits again and again.
        for (int next = 0, misses = 0; misses < edits.size() && trials.mayGoOn(); ) {
            next %= edits.size();
            List<Choice> edited = edits.get(next).get();
            Failure found = tried.add(edited)
                    ? trials.replay(best.workload(), edited, best).orElse(best)
                    : best;
            if (found.size().compareTo(best.size()) < 0) {
                best = found;
                edits = Edits.of(best.trace().schedule());
                misses = 0;
            } else {
                next++;
                misses++;
            }
        }
        return best;
    }

    /** Searches afresh with up to {@code tries} schedules, and returns the smallest of the first few failures, trimmed. */
    Optional<Failure> search(Workload workload, int tries, int failures, Failure toBeat) {
        List<Failure> found = new ArrayList<>();
        for (int number = 0; number < trials.afford(tries) && found.size() < failures && trials.mayGoOn(); number++) {
            trials.atRandom(workload, number, toBeat).map(this::trimmed).ifPresent(found::add);
        }
        return found.stream().min(Comparator.comparing(Failure::size));
    }

    /** The old schedule first, as that is cheap; but a smaller workload often needs a different one. */
    private Optional<Failure> onASmallerWorkload(Failure best) {
        List<Workload> candidates = best.workload().smaller().get();
        List<Choice> schedule = best.trace().schedule();
        Function<List<Choice>, Optional<Failure>> replayed = choices -> firstOf(
                candidates,
                best,
                workload -> trials.replayAtLength(workload, choices, best).map(this::trimmed));
        return replayed.apply(schedule)
                .or(() -> firstOf(Edits.withEachActorLast(schedule), best, renamed -> replayed.apply(renamed.get())))
                .or(() -> firstOf(candidates, best, workload -> searchedOnce(workload, best)));
    }

    private Optional<Failure> searchedOnce(Workload workload, Failure toBeat) {
        return searched.computeIfAbsent(workload.value(), value -> search(workload, TRIES_A_CANDIDATE, 1, toBeat));
    }

    private <T> Optional<Failure> firstOf(List<T> candidates, Failure best, Function<T, Optional<Failure>> attempt) {
        return candidates.stream()
                .takeWhile(candidate -> trials.mayGoOn())
                .map(candidate ->
                        attempt.apply(candidate).filter(found -> found.size().compareTo(best.size()) <= 0))
                .filter(Optional::isPresent)
                .findFirst()
                .flatMap(found -> found);
    }
}

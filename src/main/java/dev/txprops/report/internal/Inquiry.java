package dev.txprops.report.internal;

import dev.txprops.check.internal.Finding;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.shrink.Essentials;
import dev.txprops.search.internal.shrink.LooseReplay;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the {@link Crux} of a failure. It runs the case again with a pair of steps in the other order, until the
 * invariant holds. If no order helps, it goes by what the invariant read.
 */
final class Inquiry {
    private record Pair(Passage first, Passage second) {}

    /** Bounds the runs of each kind of inquiry, and how far back from the end it looks. */
    private static final int MOST_RUNS = 20;

    private static final int MOST_PASSAGES = 200;

    private final Simulator simulator;
    private final Finding finding;
    private final Narrator narrator;
    private final List<Passage> latestFirst;

    Inquiry(Simulator simulator, Finding finding, Narrator narrator) {
        this.simulator = simulator;
        this.finding = finding;
        this.narrator = narrator;
        this.latestFirst = Folding.transactions(narrator).stream()
                .sorted(Comparator.comparing(Passage::from).reversed())
                .limit(MOST_PASSAGES)
                .toList();
    }

    Crux crux() {
        return Stream.concat(faultWindows().limit(MOST_RUNS), races().limit(MOST_RUNS)).toList().stream()
                .filter(this::holdsInTheOtherOrder)
                .findFirst()
                .map(pair -> crux(
                        "Had the second come before the first, the invariant would hold.", pair.first, pair.second))
                .or(this::byEvidence)
                .or(this::byInterruption)
                .orElseGet(() -> crux("It is the last piece of work before the failure.", lastDeed()));
    }

    /** A fault that strikes a node, with each step before it: one of them opens the window that it needs. */
    private Stream<Pair> faultWindows() {
        return pairs().filter(pair -> {
            Choice choice = pair.second.step().choice();
            return choice.isFault() && choice.strand().isEmpty() && choice.move() != Move.PAUSE;
        });
    }

    /** Two actors at one store. First come those where one goes on after the other has changed what it saw. */
    private Stream<Pair> races() {
        return pairs().filter(pair -> isAtAStore(pair.first) && isAtAStore(pair.second))
                .filter(pair ->
                        pair.first.step().target().equals(pair.second.step().target()))
                .filter(pair -> !strand(pair.first).equals(strand(pair.second)))
                .filter(pair -> writes(pair.first) || writes(pair.second))
                .sorted(Comparator.comparing(
                        pair -> !(writes(pair.second) && narrator.cast().outlives(pair.first.to(), pair.second.to()))));
    }

    private Stream<Pair> pairs() {
        return latestFirst.stream()
                .flatMap(second -> latestFirst.stream()
                        .filter(first -> first.to() < second.from())
                        .map(first -> new Pair(first, second)));
    }

    /** The second comes forward with all that it may depend on, which is whatever the first's actor did not do. */
    private boolean holdsInTheOtherOrder(Pair pair) {
        List<Choice> schedule = finding.trace().schedule();
        int at = Exploration.placeOf(pair.first.from(), schedule);
        int second = Exploration.placeOf(pair.second.from(), schedule);
        int end = Exploration.placeOf(pair.second.to(), schedule) + 1;
        List<Choice> edited = new ArrayList<>(schedule.subList(0, at));
        List<Choice> heldBack = new ArrayList<>();
        for (int i = at; i < end; i++) {
            boolean waits =
                    strand(pair.second).isEmpty() || schedule.get(i).strand().equals(strand(pair.first));
            (waits && i < second ? heldBack : edited).add(schedule.get(i));
        }
        edited.addAll(heldBack);
        edited.addAll(schedule.subList(end, schedule.size()));
        try {
            Trace other = simulator.run(finding.workload().wiring(), finding.rules(), new LooseReplay(edited));
            List<Choice> both =
                    List.of(pair.first.step().choice(), pair.second.step().choice());
            return other.violation() == null
                    && other.choices().stream()
                            .skip(pair.first.from() - 1)
                            .filter(both::contains)
                            .findFirst()
                            .equals(Optional.of(both.get(1)));
        } catch (Inconclusive noVerdict) {
            // The failure in hand must still be told, whatever is wrong with this other run.
            return false;
        }
    }

    /** The last deed, and a write that the invariant read: the latest at the same store, or else the first. */
    private Optional<Crux> byEvidence() {
        List<Integer> evidence = finding.trace().evidence();
        Passage last = lastDeed();
        List<Passage> read = latestFirst.stream()
                .filter(each -> each.to() < last.from() && writes(each) && evidence.contains(each.to()))
                .toList();
        return read.stream()
                .filter(each -> each.step().target().equals(last.step().target()))
                .findFirst()
                .or(() -> read.stream().reduce((later, earlier) -> earlier))
                .map(first -> crux("The first wrote to a store that the invariant reads.", first, last));
    }

    private Optional<Crux> byInterruption() {
        return Failure.of(finding.workload(), finding.trace()).stream()
                .filter(failure -> failure.size().switches() <= MOST_RUNS)
                .flatMap(failure -> Essentials.of(simulator, finding.rules(), failure).stream())
                .filter(each -> !each.fault() && each.need() == Essentials.Need.ESSENTIAL)
                .flatMap(turn -> pairs().filter(pair ->
                        pair.second.from() == turn.step() && !strand(pair.first).isEmpty()))
                .findFirst()
                .map(pair -> crux("Had the second not cut in, the invariant would hold.", pair.first, pair.second));
    }

    private Passage lastDeed() {
        return latestFirst.stream()
                .filter(each -> !strand(each).isEmpty() && each.step().kind() != Step.Kind.REPLY)
                .findFirst()
                .orElse(latestFirst.get(0));
    }

    private Crux crux(String reason, Passage... passages) {
        return new Crux(Stream.of(passages).map(this::mark).toList(), reason);
    }

    /** A reply has no line of its own, so it gets the last one that its handler ran. */
    private Crux.Mark mark(Passage passage) {
        Step code = passage.step();
        for (int number = passage.from(); number > 0 && code.method().isEmpty(); number--) {
            Step earlier = narrator.step(number);
            code = earlier.choice().actor().equals(code.choice().actor())
                            && !strand(passage).isEmpty()
                    ? earlier
                    : code;
        }
        return new Crux.Mark(passage.from(), passage.to(), code.method(), code.line());
    }

    private boolean writes(Passage passage) {
        return !narrator.changes(passage.to()).isEmpty();
    }

    private static boolean isAtAStore(Passage passage) {
        return Diagram.AT_A_STORE.contains(passage.step().kind());
    }

    private static String strand(Passage passage) {
        return passage.step().choice().strand();
    }
}

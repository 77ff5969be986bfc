package dev.txprops.search.internal.shrink;

import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Move;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The ways to edit a schedule that might leave it smaller, the boldest first. */
final class Edits {
    /** Steps {@code from} up to {@code to}, all of one actor. */
    private record Stretch(String strand, int from, int to) {}

    private final List<Choice> schedule;
    private final List<Stretch> stretches = new ArrayList<>();
    private final List<Supplier<List<Choice>>> edits = new ArrayList<>();

    private Edits(List<Choice> schedule) {
        this.schedule = schedule;
        for (int from = 0, to = 0; from < schedule.size(); from = to) {
            String strand = schedule.get(from).strand();
            while (to < schedule.size() && schedule.get(to).strand().equals(strand)) {
                to++;
            }
            stretches.add(new Stretch(strand, from, to));
        }
    }

    /** Each edit is made only when it is asked for. */
    static List<Supplier<List<Choice>>> of(List<Choice> schedule) {
        Edits edits = new Edits(schedule);
        edits.dropActors();
        edits.dropFaultsTogether();
        edits.dropFaults();
        edits.dropStretches();
        edits.joinStretches();
        edits.swapNames();
        return edits.edits;
    }

    /**
     * When a workload loses an element, the actors after it are renumbered: buyer-3 becomes buyer-2. These schedules do
     * the same, each for the loss of one actor, whose steps go to the last name.
     */
    static List<Supplier<List<Choice>>> withEachActorLast(List<Choice> schedule) {
        Map<String, List<String>> roles = new Edits(schedule)
                .strands().stream()
                        .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                        .collect(Collectors.groupingBy(
                                name -> name.replaceFirst("-?\\d+$", ""), TreeMap::new, Collectors.toList()));
        List<Supplier<List<Choice>>> renamed = new ArrayList<>();
        for (List<String> names : roles.values()) {
            for (int lost = 0; lost < names.size() - 1; lost++) {
                List<String> affected = names.subList(lost, names.size());
                renamed.add(() -> shifted(schedule, affected));
            }
        }
        return renamed;
    }

    private static List<Choice> shifted(List<Choice> schedule, List<String> names) {
        List<Choice> shifted = schedule;
        for (int i = 1; i < names.size(); i++) {
            shifted = swapped(shifted, names.get(i - 1), names.get(i));
        }
        return shifted;
    }

    private List<String> strands() {
        return stretches.stream()
                .map(Stretch::strand)
                .filter(strand -> !strand.isEmpty())
                .distinct()
                .toList();
    }

    private void dropActors() {
        for (String strand : strands()) {
            edits.add(() -> schedule.stream()
                    .filter(choice -> !choice.strand().equals(strand))
                    .toList());
        }
    }

    /** Two faults can cancel out, so that neither can go alone. */
    private void dropFaultsTogether() {
        List<Integer> faults = IntStream.range(0, schedule.size())
                .filter(at -> schedule.get(at).isFault())
                .boxed()
                .toList();
        if (faults.size() > 1) {
            edits.add(() -> withoutFaults(schedule, at -> true));
        }
        if (faults.size() > 2) {
            faults.forEach(kept -> edits.add(() -> withoutFaults(schedule, at -> at != kept)));
        }
    }

    /** Most faults take the place of a step, which then happens in their stead. */
    static List<Choice> withoutFaults(List<Choice> schedule, IntPredicate dropped) {
        List<Choice> edited = new ArrayList<>();
        for (int at = 0; at < schedule.size(); at++) {
            Choice choice = schedule.get(at);
            if (!choice.isFault() || !dropped.test(at)) {
                edited.add(choice);
            } else if (!choice.strand().isEmpty()) {
                edited.add(new Choice(choice.actor(), Move.STEP));
            }
        }
        return edited;
    }

    private void dropFaults() {
        for (int i = 0; i < schedule.size(); i++) {
            int at = i;
            Choice fault = schedule.get(at);
            if (fault.isFault()) {
                edits.add(() -> schedule.subList(0, at + 1));
                edits.add(() -> replace(at, at + 1, List.of()));
                edits.add(() -> replace(at, at + 1, List.of(new Choice(fault.actor(), Move.STEP))));
                // The same fault, sooner.
                for (int sooner = Math.max(0, at - 8); sooner < at; sooner++) {
                    int from = sooner;
                    edits.add(() -> replace(from, at, List.of()));
                    if (fault.move() == Move.CRASH) {
                        edits.add(() -> rotate(from, at, at + 1));
                    }
                }
                for (int later = schedule.size();
                        fault.move() == Move.PAUSE && later > at + 1;
                        later = at + (later - at) * 3 / 4) {
                    int to = later;
                    edits.add(() -> rotate(at, at + 1, to));
                }
            }
        }
    }

    private void dropStretches() {
        for (int size = Integer.highestOneBit(stretches.size()); size > 0; size /= 2) {
            for (int first = 0; first < stretches.size(); first += size) {
                int from = stretches.get(first).from;
                int to = stretches.get(Math.min(first + size, stretches.size()) - 1).to;
                edits.add(() -> replace(from, to, List.of()));
            }
        }
        for (Stretch stretch : stretches) {
            if (stretch.to - stretch.from > 1) {
                edits.add(() -> replace(stretch.to - 1, stretch.to, List.of()));
            }
        }
    }

    /** Puts two stretches of one actor side by side, so that cause and effect read together. */
    private void joinStretches() {
        Map<String, Stretch> latest = new HashMap<>();
        for (Stretch later : stretches) {
            Stretch earlier = latest.put(later.strand, later);
            if (earlier != null) {
                edits.add(() -> rotate(earlier.to, later.from, later.to));
                edits.add(() -> rotate(earlier.from, earlier.to, later.from));
            }
        }
        for (int i = 1; i < stretches.size(); i++) {
            Stretch first = stretches.get(i - 1);
            Stretch second = stretches.get(i);
            edits.add(() -> rotate(first.from, second.from, second.to));
        }
    }

    /** Where two actors could play each other's parts, the first to appear gets the first name. */
    private void swapNames() {
        List<String> strands = strands();
        for (int i = 1; i < strands.size(); i++) {
            for (String earlier : strands.subList(0, i)) {
                String later = strands.get(i);
                if (earlier.compareTo(later) > 0) {
                    edits.add(() -> swapped(schedule, earlier, later));
                }
            }
        }
    }

    static List<Choice> swapped(List<Choice> schedule, String one, String other) {
        return schedule.stream()
                .map(choice -> {
                    String strand = choice.move() == Move.CRASH ? choice.actor() : choice.strand();
                    String name = strand.equals(one) ? other : strand.equals(other) ? one : strand;
                    return new Choice(name + choice.actor().substring(strand.length()), choice.move());
                })
                .toList();
    }

    private List<Choice> replace(int from, int to, List<Choice> replacement) {
        List<Choice> edited = new ArrayList<>(schedule.subList(0, from));
        edited.addAll(replacement);
        edited.addAll(schedule.subList(to, schedule.size()));
        return edited;
    }

    /** Moves the steps from {@code middle} up to {@code to} in front of those from {@code from}. */
    private List<Choice> rotate(int from, int middle, int to) {
        List<Choice> edited = new ArrayList<>(schedule);
        Collections.rotate(edited.subList(from, to), to - middle);
        return edited;
    }
}

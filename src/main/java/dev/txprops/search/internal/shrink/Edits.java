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
import java.util.function.Supplier;
import java.util.stream.Collectors;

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
        edits.dropLateStarts();
        edits.edits.addAll(FaultEdits.of(schedule));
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

    private void dropLateStarts() {
        List<Choice> starts =
                schedule.stream().filter(choice -> choice.move() == Move.START).toList();
        edits.add(() ->
                schedule.stream().filter(choice -> choice.move() != Move.START).toList());
        for (Choice start : starts) {
            edits.add(() ->
                    schedule.stream().filter(choice -> !choice.equals(start)).toList());
        }
    }

    private void dropStretches() {
        for (int size = Integer.highestOneBit(stretches.size()); size > 0; size /= 2) {
            for (int first = 0; first < stretches.size(); first += size) {
                int from = stretches.get(first).from;
                int to = stretches.get(Math.min(first + size, stretches.size()) - 1).to;
                edits.add(() -> replace(schedule, from, to, List.of()));
            }
        }
        for (Stretch stretch : stretches) {
            if (stretch.to - stretch.from > 1) {
                edits.add(() -> replace(schedule, stretch.to - 1, stretch.to, List.of()));
            }
        }
    }

    /** Puts two stretches of one actor side by side, so that cause and effect read together. */
    private void joinStretches() {
        Map<String, Stretch> latest = new HashMap<>();
        for (Stretch later : stretches) {
            Stretch earlier = latest.put(later.strand, later);
            if (earlier != null) {
                edits.add(() -> rotate(schedule, earlier.to, later.from, later.to));
                edits.add(() -> rotate(schedule, earlier.from, earlier.to, later.from));
            }
        }
        for (int i = 1; i < stretches.size(); i++) {
            Stretch first = stretches.get(i - 1);
            Stretch second = stretches.get(i);
            edits.add(() -> rotate(schedule, first.from, second.from, second.to));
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

    private static List<Choice> swapped(List<Choice> schedule, String one, String other) {
        return schedule.stream()
                .map(choice -> {
                    String name = choice.actor();
                    return new Choice(
                            stemsFrom(name, one)
                                    ? other + name.substring(one.length())
                                    : stemsFrom(name, other) ? one + name.substring(other.length()) : name,
                            choice.move());
                })
                .toList();
    }

    /** An actor's calls, its messages, its timers and its node's clock all have names that begin with its own. */
    private static boolean stemsFrom(String name, String actor) {
        return name.startsWith(actor)
                && (name.length() == actor.length() || "/. ".indexOf(name.charAt(actor.length())) >= 0);
    }

    static List<Choice> replace(List<Choice> schedule, int from, int to, List<Choice> replacement) {
        List<Choice> edited = new ArrayList<>(schedule.subList(0, from));
        edited.addAll(replacement);
        edited.addAll(schedule.subList(to, schedule.size()));
        return edited;
    }

    /** Moves the steps from {@code middle} up to {@code to} in front of those from {@code from}. */
    static List<Choice> rotate(List<Choice> schedule, int from, int middle, int to) {
        List<Choice> edited = new ArrayList<>(schedule);
        Collections.rotate(edited.subList(from, to), to - middle);
        return edited;
    }
}

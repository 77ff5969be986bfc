package dev.txprops.sim.internal.serial;

import dev.txprops.sim.internal.serial.GeneratedIds.Piece;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the judged run left behind, beside what one order left, up to the names of generated ids. */
final class Comparison {
    /** The facts of one run, and each of them in pieces. */
    record Side(List<Fact> facts, List<List<Piece>> pieces) {}

    /** How many links away from an id its description reaches. */
    private static final int DEPTH = 4;

    private static final int MOST_ROWS_SHOWN = 3;

    private final Side run;
    private final Side order;

    Comparison(Side run, Side order) {
        this.run = run;
        this.order = order;
    }

    boolean isSame() {
        if (run.facts.size() != order.facts.size()) {
            return false;
        }
        Map<String, Set<String>> sites = new TreeMap<>();
        Stream.concat(run.pieces.stream(), order.pieces.stream())
                .flatMap(List::stream)
                .forEach(piece -> {
                    if (piece.site() != null && !piece.tables().isEmpty()) {
                        sites.computeIfAbsent(piece.site(), site -> new TreeSet<>())
                                .addAll(piece.tables());
                    }
                });
        return isSameUnderSomeGuess(List.copyOf(sites.entrySet()), new HashMap<>());
    }

    /** Each site that is left holds plain numbers, or the ids of one of its tables. */
    private boolean isSameUnderSomeGuess(List<Map.Entry<String, Set<String>>> sites, Map<String, String> guess) {
        if (sites.isEmpty()) {
            Map<Object, Integer> numbers = new HashMap<>();
            return renamed(run, guess, numbers).equals(renamed(order, guess, numbers));
        }
        List<Map.Entry<String, Set<String>>> rest = sites.subList(1, sites.size());
        for (String table : sites.get(0).getValue()) {
            guess.put(sites.get(0).getKey(), table);
            if (isSameUnderSomeGuess(rest, guess)) {
                return true;
            }
        }
        guess.remove(sites.get(0).getKey());
        return isSameUnderSomeGuess(rest, guess);
    }

    /**
     * The facts as a sorted list of numbers, with each id named after the facts that it appears in. So it does not
     * matter which id a row got, but it does matter which rows refer to it.
     */
    private static List<Integer> renamed(Side side, Map<String, String> guess, Map<Object, Integer> numbers) {
        Function<Object, Integer> number = value -> numbers.computeIfAbsent(value, unseen -> numbers.size());
        Map<String, Integer> names = new HashMap<>();
        List<Integer> facts = new ArrayList<>();
        for (int round = 0; round < DEPTH; round++) {
            Map<String, List<String>> appearances = new HashMap<>();
            facts.clear();
            for (List<Piece> pieces : side.pieces) {
                List<@Nullable String> ids =
                        pieces.stream().map(piece -> id(piece, guess)).toList();
                int fact = number.apply(IntStream.range(0, ids.size())
                        .mapToObj(i -> ids.get(i) == null ? pieces.get(i).text() : "\0#" + names.get(ids.get(i)))
                        .collect(Collectors.joining()));
                facts.add(fact);
                for (int i = 0; i < ids.size(); i++) {
                    if (ids.get(i) != null) {
                        appearances
                                .computeIfAbsent(ids.get(i), id -> new ArrayList<>())
                                .add(fact + "@" + i);
                    }
                }
            }
            appearances.forEach((id, places) ->
                    names.put(id, number.apply(places.stream().sorted().toList())));
        }
        return facts.stream().sorted().toList();
    }

    private static @Nullable String id(Piece piece, Map<String, String> guess) {
        for (String table : piece.tables()) {
            if (piece.site() == null || table.equals(guess.get(piece.site()))) {
                return table + "#" + piece.text();
            }
        }
        return null;
    }

    /** How many facts one side has and the other lacks, whatever their ids. */
    int distance() {
        return surplus(Comparison::withoutIds).values().stream()
                .mapToInt(Math::abs)
                .sum();
    }

    /** Two lines for each table or request that differs. Ids and times are shown only if nothing else differs. */
    List<String> differences() {
        boolean onlyLinks = distance() == 0;
        Function<List<Piece>, String> shape = onlyLinks
                ? pieces -> pieces.stream().map(Piece::text).collect(Collectors.joining())
                : Comparison::withoutIds;
        Map<String, Integer> surplus = surplus(shape);
        Map<String, List<Fact>> ours = differing(run, shape, surplus, onlyLinks);
        Map<String, List<Fact>> theirs = differing(order, shape, surplus, onlyLinks);
        return Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
                .distinct()
                .flatMap(title -> Stream.of(
                        title + " in this run:   " + show(ours.getOrDefault(title, List.of())),
                        title + " in that order: " + show(theirs.getOrDefault(title, List.of()))))
                .toList();
    }

    private Map<String, Integer> surplus(Function<List<Piece>, String> shape) {
        Map<String, Integer> surplus = new HashMap<>();
        run.pieces.forEach(pieces -> surplus.merge(shape.apply(pieces), 1, Integer::sum));
        order.pieces.forEach(pieces -> surplus.merge(shape.apply(pieces), -1, Integer::sum));
        return surplus;
    }

    private static Map<String, List<Fact>> differing(
            Side side, Function<List<Piece>, String> shape, Map<String, Integer> surplus, boolean whole) {
        return IntStream.range(0, side.facts.size())
                .filter(i -> surplus.getOrDefault(shape.apply(side.pieces.get(i)), 0) != 0)
                .mapToObj(i -> whole ? side.facts.get(i) : withoutGenerated(side.facts.get(i), side.pieces.get(i)))
                .collect(Collectors.groupingBy(Fact::title, LinkedHashMap::new, Collectors.toList()));
    }

    private static Fact withoutGenerated(Fact fact, List<Piece> pieces) {
        String[] cells = withoutIds(pieces).split(Piece.NEXT_CELL.text(), -1);
        return fact.without(IntStream.range(0, fact.columns().size())
                .filter(i -> cells[i + 1].matches("<id>|<time>\\S*"))
                .mapToObj(fact.columns()::get)
                .collect(Collectors.toSet()));
    }

    private static String withoutIds(List<Piece> pieces) {
        return pieces.stream()
                .map(piece -> piece.site() == null && !piece.tables().isEmpty() ? "<id>" : piece.text())
                .collect(Collectors.joining());
    }

    private static String show(List<Fact> facts) {
        if (facts.isEmpty()) {
            return "no such row";
        }
        return (facts.size() > 1 ? facts.size() + " rows " : "")
                + facts.stream().limit(MOST_ROWS_SHOWN).map(Fact::toString).collect(Collectors.joining(" "))
                + (facts.size() > MOST_ROWS_SHOWN ? " ..." : "");
    }
}

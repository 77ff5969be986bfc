package dev.txprops.gallery.internal;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** A family's scenarios against its invariants. */
record Family(String family, List<String> invariants, List<Row> rows) {
    record Row(Exhibit exhibit, List<Cell> cells) {}

    /** Neither holds nor is broken when the search did not look at this invariant. */
    record Cell(String invariant, boolean holds, boolean broken) {}

    static List<Family> of(List<Exhibit> exhibits) {
        return exhibits.stream()
                .collect(Collectors.groupingBy(Exhibit::family, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(family -> of(family.getKey(), family.getValue()))
                .toList();
    }

    private static Family of(String name, List<Exhibit> members) {
        List<String> invariants = members.stream()
                .flatMap(exhibit -> exhibit.survey().invariants().stream())
                .distinct()
                .toList();
        return new Family(
                name,
                invariants,
                members.stream()
                        .map(exhibit -> new Row(
                                exhibit,
                                invariants.stream()
                                        .map(invariant -> cell(exhibit, invariant))
                                        .toList()))
                        .toList());
    }

    private static Cell cell(Exhibit exhibit, String invariant) {
        boolean checked = exhibit.survey().invariants().contains(invariant);
        return new Cell(invariant, checked && exhibit.saved() == null, checked && exhibit.saved() != null);
    }
}

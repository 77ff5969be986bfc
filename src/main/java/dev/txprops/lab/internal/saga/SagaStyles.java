package dev.txprops.lab.internal.saga;

import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.io.internal.TextTable;
import dev.txprops.protocol.saga.Choreographed;
import dev.txprops.protocol.saga.Direction;
import dev.txprops.protocol.saga.Neighbour;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Orchestration against choreography. A style's wiring says which place refers to which services; the loan is run from
 * that wiring, and the structural figures are counted in it.
 */
public final class SagaStyles {
    private static final List<String> FLOW = List.of("reserve", "charge", "count", "notify");
    private static final List<String> LONGER_FLOW = List.of("reserve", "charge", "inserted", "count", "notify");

    /**
     * One style.
     *
     * @param changedOnInsert the existing places whose references change when a step goes between charge and count
     */
    public record Row(String style, int steps, int sent, int flowPlaces, int references, int changedOnInsert) {}

    /** A place's knowledge of a service that it hands the saga to. */
    private record Reference(String from, Direction direction, String to) {}

    private SagaStyles() {}

    public static List<Row> run() throws IOException {
        return List.of(
                measure("orchestration", SagaStyles::hub, SagaStyles::orchestrate),
                measure("choreography", SagaStyles::chain, SagaStyles::choreograph));
    }

    public static String text(List<Row> rows) {
        return "One loan through %s; a new step would go between charge and count\n\n%s"
                .formatted(
                        String.join(", ", FLOW),
                        new TextTable<>(rows)
                                .words("style", Row::style)
                                .figures("steps", Row::steps)
                                .figures("sent", Row::sent)
                                .figures("places with the flow", Row::flowPlaces)
                                .figures("references", Row::references)
                                .figures("changed by a new step", Row::changedOnInsert));
    }

    private static Row measure(
            String style,
            Function<List<String>, List<Reference>> wire,
            BiConsumer<LendingServices, List<Reference>> lend)
            throws IOException {
        List<Reference> wiring = wire.apply(FLOW);
        Map<String, List<Reference>> places = byPlace(wiring);
        Map<String, List<Reference>> afterInsert = byPlace(wire.apply(LONGER_FLOW));
        int changed = (int) places.entrySet().stream()
                .filter(place -> !place.getValue().equals(afterInsert.get(place.getKey())))
                .count();
        try (LendingServices library = new LendingServices(step -> false)) {
            lend.accept(library, wiring);
            int steps = library.entries("done", Stream.of(LendingStep.values()));
            return new Row(style, steps, library.sent().size(), places.size(), wiring.size(), changed);
        }
    }

    private static List<Reference> hub(List<String> flow) {
        return flow.stream()
                .map(step -> new Reference("orchestrator", Direction.FORWARD, step))
                .toList();
    }

    private static List<Reference> chain(List<String> flow) {
        List<Reference> wiring = new ArrayList<>();
        for (int i = 1; i < flow.size(); i++) {
            wiring.add(new Reference(flow.get(i - 1), Direction.FORWARD, flow.get(i)));
            wiring.add(new Reference(flow.get(i), Direction.BACK, flow.get(i - 1)));
        }
        return wiring;
    }

    private static void orchestrate(LendingServices library, List<Reference> wiring) {
        library.orchestrate(wiring.stream().map(reference -> step(reference.to)).toList());
    }

    private static void choreograph(LendingServices library, List<Reference> wiring) {
        Map<String, Choreographed> services = new HashMap<>();
        Deque<Choreographed> withMail = new ArrayDeque<>();
        Function<String, Neighbour> inbox = name -> (saga, direction) -> {
            Choreographed service = Objects.requireNonNull(services.get(name));
            service.receive(saga, direction);
            withMail.add(service);
        };
        for (String name : FLOW) {
            Function<Direction, Neighbour> towards = direction -> wiring.stream()
                    .filter(reference -> reference.from.equals(name) && reference.direction == direction)
                    .findFirst()
                    .map(reference -> inbox.apply(reference.to))
                    .orElse(Neighbour.NOBODY);
            services.put(
                    name,
                    new Choreographed(
                            library.database(step(name)),
                            library.action(step(name)),
                            towards.apply(Direction.BACK),
                            towards.apply(Direction.FORWARD)));
        }
        inbox.apply(FLOW.get(0)).receive(LendingServices.LOAN, Direction.FORWARD);
        while (!withMail.isEmpty()) {
            withMail.remove().relay();
        }
    }

    private static Map<String, List<Reference>> byPlace(List<Reference> wiring) {
        return wiring.stream().collect(Collectors.groupingBy(Reference::from));
    }

    private static LendingStep step(String name) {
        return LendingStep.valueOf(name.toUpperCase(Locale.ROOT));
    }
}

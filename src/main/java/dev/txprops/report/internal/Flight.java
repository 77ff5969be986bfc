package dev.txprops.report.internal;

import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** A message that left in one step and can arrive in a later one: one-way, late or duplicated. */
record Flight(String sender, String receiver, String message) {
    private static final Pattern LOST = Pattern.compile("not sent|(sent, but it )?never arrives");

    /** Each flight of a run, from its sending to its delivery. Equal messages are taken to arrive in order. */
    static List<Span<Flight>> in(List<Step> steps) {
        List<Span<Flight>> flights = new ArrayList<>();
        int never = steps.size() + 1;
        for (int number = 1; number < never; number++) {
            Step step = steps.get(number - 1);
            Flight flight = new Flight(step.lane(), step.target(), step.text());
            flights.addAll(Collections.nCopies(copiesSent(step), new Span<>(flight, number, never)));
            for (int i = 0; i < flights.size(); i++) {
                Span<Flight> open = flights.get(i);
                if (open.to() == never && open.value().arrivesIn(step)) {
                    flights.set(i, new Span<>(open.value(), open.from(), number));
                    break;
                }
            }
        }
        return flights;
    }

    static int copiesSent(Step step) {
        Move move = step.choice().move();
        return switch (step.kind()) {
            case CALL -> move == Move.DELAY || move == Move.DUPLICATE ? 1 : 0;
            case SEND -> isLost(step) ? 0 : move == Move.DUPLICATE ? 2 : 1;
            default -> 0;
        };
    }

    /** Whether what the step's arrow stands for never reached the other end. */
    static boolean isLost(Step step) {
        return (step.kind() == Step.Kind.REPLY && step.choice().move() == Move.LOSE_REPLY)
                || LOST.matcher(step.result()).lookingAt();
    }

    private boolean arrivesIn(Step step) {
        return step.kind() == Step.Kind.DELIVERY
                && step.lane().equals(receiver)
                && step.target().equals(sender)
                && step.text().startsWith(message);
    }
}

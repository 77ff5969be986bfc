package dev.txprops.report.internal;

import dev.txprops.io.internal.Excerpt;
import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The words for the steps of a detailed run, by number. Stories, pages and the explorer all take theirs from here. */
final class Narrator {
    private static final int LONGEST_TEXT = 500;

    private final List<Step> steps;
    private final Cast cast;
    private final List<TableHistory> tables;
    private final Map<Integer, List<Write>> writes;
    private final Map<Integer, Span<LocalTransaction>> transactions;
    private final List<Span<Step>> waits = new ArrayList<>();
    private final int loopStart;

    Narrator(Trace trace) {
        steps = trace.steps();
        cast = new Cast(trace.start(), steps);
        tables = TableHistory.of(trace);
        writes = tables.stream()
                .filter(table -> !table.isHistory())
                .flatMap(table -> table.writes().stream())
                .collect(Collectors.groupingBy(Write::step));
        transactions = LocalTransaction.in(steps, cast).stream().collect(Collectors.toMap(Span::from, span -> span));
        Violation violation = trace.violation();
        loopStart = steps.size() + 1 - (violation == null ? 0 : violation.loopLength());
        findWaits();
    }

    /** A step on its own, a fault's name first. */
    static String describe(Step step) {
        String text = cut(step.text());
        return headed(
                step,
                switch (step.kind()) {
                    case CALL -> "call " + step.target() + "." + text;
                    case REPLY -> "reply to " + step.target() + ": " + text;
                    case SEND -> "send to " + step.target() + ": " + text;
                    case DELIVERY -> "from " + step.target() + ": " + text;
                    case CRASH, RESTART -> step.lane() + " " + text;
                    default -> text;
                });
    }

    /** {@code deed} between the step's fault and its result. */
    static String headed(Step step, String deed) {
        return faultOf(step.choice().move()) + deed + (step.result().isEmpty() ? "" : " => " + cut(step.result()));
    }

    /** LATE DELIVERY and a colon; empty for a move that is no fault. */
    static String faultOf(Move move) {
        Fault fault = move.fault();
        return fault == null ? "" : fault.toString().toUpperCase(Locale.ROOT) + ": ";
    }

    /** A statement up to its table. */
    static String brief(Step step) {
        return cut(step.text()).replaceFirst("(?is)\\s(SET|WHERE|VALUES)\\b.*", " ...");
    }

    /** Whether a step with this result is waiting for a lock. */
    static boolean isWait(String result) {
        return result.startsWith("waits") || result.endsWith("it waits");
    }

    int last() {
        return steps.size();
    }

    Step step(int number) {
        return steps.get(number - 1);
    }

    Cast cast() {
        return cast;
    }

    List<TableHistory> tables() {
        return tables;
    }

    /** Each statement that had to wait, up to the step in which it goes on. */
    List<Span<Step>> waits() {
        return waits;
    }

    /** The first of the steps that repeat for ever; past the last step if none do. */
    int loopStart() {
        return loopStart;
    }

    /** The step that ends the transaction which step {@code number} begins; 0 if it begins none. */
    int endOfTransaction(int number) {
        Span<LocalTransaction> begun = transactions.get(number);
        return begun == null ? 0 : begun.to();
    }

    /** What the step committed, a phrase a row. */
    List<String> changes(int number) {
        return Write.phrases(writes.getOrDefault(number, List.of()));
    }

    /** As {@link #describe}, with what the steps around it add. */
    String told(int number) {
        Step step = step(number);
        return switch (step.kind()) {
            case SQL, KEY_VALUE, TIME -> headed(step, caption(number));
            default -> describe(step);
        };
    }

    /** What the step does, where an arrow shows the rest. */
    String caption(int number) {
        Step step = step(number);
        String text = cut(step.text());
        for (Span<Step> wait : waits) {
            if (wait.to() == number && wait.value().text().equals(step.text())) {
                return "step " + wait.from() + " goes on: " + brief(step);
            }
        }
        List<String> stalled = step.choice().move() == Move.PAUSE ? cast.stalledIn(number) : List.of();
        if (!stalled.isEmpty()) {
            return inWords(stalled, "stall") + " while " + text;
        }
        if (step.kind() == Step.Kind.CRASH || step.kind() == Step.Kind.RESTART) {
            return step.lane() + " " + text;
        }
        return transactions.containsKey(number) && !text.matches("(?is)(BEGIN|START)\\b.*") ? "BEGIN; " + text : text;
    }

    /** What else followed before the next step. */
    List<String> notes(int number) {
        Step step = step(number);
        List<String> notes = new ArrayList<>();
        if (step.kind() == Step.Kind.CRASH) {
            List<String> killed = cast.killedIn(number);
            if (!killed.isEmpty()) {
                notes.add(inWords(killed, "run") + " on " + step.lane() + " and "
                        + (killed.size() == 1 ? "dies" : "die") + " with it");
            }
            transactions.values().stream()
                    .filter(open -> open.to() == number)
                    .map(Span::from)
                    .sorted()
                    .forEach(from -> notes.add("the open transaction of step " + from + " rolls back"));
        }
        step.notes().forEach(note -> notes.add(cut(note)));
        cast.unsentReply(number).ifPresent(reply -> notes.add("it returns: " + cut(reply.text())));
        return notes;
    }

    /** The name of the recovery or background pass that takes over in this step; otherwise empty. */
    String pass(int number) {
        Step step = step(number);
        String actor = step.choice().actor();
        boolean takesOver = step.choice().strand().equals(actor)
                && (number == 1 || !step(number - 1).choice().strand().equals(actor));
        return takesOver && actor.startsWith(step.lane() + " ") && !actor.contains(".")
                ? actor.substring(step.lane().length() + 1).replaceFirst(" \\d+$", "")
                : "";
    }

    /** "ann stalls", "ann and bob stall". */
    static String inWords(List<String> names, String verb) {
        int last = names.size() - 1;
        return last == 0
                ? names.get(0) + " " + verb + "s"
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last) + " " + verb;
    }

    private void findWaits() {
        for (int from = 1; from <= last(); from++) {
            Step waiting = step(from);
            if (isWait(waiting.result())) {
                int to = from + 1;
                while (to <= last() && !ends(waiting, step(to))) {
                    to++;
                }
                waits.add(new Span<>(waiting, from, to));
            }
        }
    }

    private boolean ends(Step waiting, Step later) {
        return later.kind() == Step.Kind.CRASH
                ? later.lane().equals(cast.nodeOf(waiting.lane()))
                : later.choice().strand().equals(waiting.choice().strand())
                        && later.choice().actor().equals(waiting.choice().actor());
    }

    private static String cut(String text) {
        return Excerpt.of(text, LONGEST_TEXT);
    }
}

package dev.txprops.report.internal;

import dev.txprops.io.internal.PlainText;
import dev.txprops.sim.Fault;
import dev.txprops.sim.internal.model.Move;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import dev.txprops.sim.internal.model.Violation;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words for the steps of a detailed run, by number. Stories, pages and the explorer all take theirs from here. */
final class Narrator {
    static final String AT_REST = "the end: nobody has anything left to do";

    private static final int LONGEST_TEXT = 500;
    private static final Pattern JUMP = Pattern.compile("(\\d{1,18}) ms pass");

    private final List<Step> steps;
    private final Cast cast;
    private final List<TableHistory> tables;
    private final Map<Integer, List<Write>> writes;
    private final Map<Integer, Span<LocalTransaction>> transactions;
    private final List<Span<Step>> waits = new ArrayList<>();
    private final int loopStart;
    private final boolean endsAtRest;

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
        endsAtRest = violation != null && violation.atRest();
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
        return faultOf(step.choice().move()) + deed + (result(step).isEmpty() ? "" : " => " + result(step));
    }

    /** JDBC counts 0 rows for a statement such as SET, which would read as if it had failed. */
    static String result(Step step) {
        boolean countsNothing = step.result().equals("0 rows")
                && step.text().matches("(?is)(SET|LOCK|CREATE|DROP|ALTER|SAVEPOINT|RELEASE|BEGIN|START|PRAGMA)\\b.*");
        return countsNothing ? "" : cut(step.result());
    }

    static boolean isQuery(Step step) {
        return step.text().matches("(?is)(SELECT|WITH)\\b.*");
    }

    static boolean isWrite(Step step) {
        return step.text().matches("(?is)(INSERT|UPDATE|DELETE|REPLACE|MERGE)\\b.*");
    }

    /** LATE DELIVERY and a colon; empty for a move that is no fault. */
    static String faultOf(Move move) {
        Fault fault = move.fault();
        return fault == null ? "" : fault.toString().toUpperCase(Locale.ROOT) + ": ";
    }

    /** What tells a move from the others of its fault before it has a result; empty if nothing need. */
    static String variety(Move move) {
        return switch (move) {
            case DISCONNECT_BEFORE_REPLY, LOSE_SQL_REPLY -> " (it runs, and the reply is lost)";
            case LOSE_COMMAND -> " (it is sent, and never arrives)";
            case PARTITION -> " (cut both ways)";
            case PARTITION_ONE_WAY -> " (cut only this way)";
            case PARTITION_REPLIES -> " (cut only the way back)";
            case ISOLATE_SENDER -> " (cut the sender off from all)";
            case ISOLATE_RECEIVER -> " (cut the receiver off from all)";
            default -> "";
        };
    }

    /** What goes before the time that passes in a pause. */
    static String stalling(List<String> actors) {
        return actors.isEmpty() ? "" : inWords(actors, "stall") + " while ";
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

    /** Whether the invariant was judged when all work had drained, so that what is missing will never come. */
    boolean endsAtRest() {
        return endsAtRest;
    }

    /** The step that ends the transaction which step {@code number} begins; 0 if it begins none. */
    int endOfTransaction(int number) {
        Span<LocalTransaction> begun = transactions.get(number);
        return begun == null ? 0 : begun.to();
    }

    /** Whether a transaction that began earlier is open at the database of step {@code number}. */
    boolean meetsATransaction(int number) {
        return transactions.values().stream()
                .anyMatch(open -> open.from() < number
                        && number < open.to()
                        && open.value().database().equals(step(number).target()));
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
        String text = step.kind() == Step.Kind.TIME ? inLargerUnits(cut(step.text())) : cut(step.text());
        for (Span<Step> wait : waits) {
            if (wait.to() == number && wait.value().text().equals(step.text())) {
                return "step " + wait.from() + " goes on: " + brief(step);
            }
        }
        if (step.choice().move() == Move.PAUSE) {
            return stalling(cast.stalledAfter(number - 1)) + text;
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
        if (step.kind() == Step.Kind.CRASH || step.kind() == Step.Kind.RESTART) {
            cast.recoveries(number).forEach(recovery -> notes.add("the restart starts [" + recovery + "]"));
        }
        step.notes().forEach(note -> notes.add(cut(note)));
        cast.unsentReply(number)
                .ifPresent(reply -> notes.add(reply.lane() + " is about to reply: " + cut(reply.text())));
        return notes;
    }

    /** The name of the recovery or background pass that takes over in this step; otherwise empty. */
    String pass(int number) {
        Step step = step(number);
        String actor = step.choice().actor();
        boolean takesOver = step.choice().strand().equals(actor)
                && (number == 1 || !step(number - 1).choice().strand().equals(actor));
        return takesOver ? Cast.pass(actor, step.lane()) : "";
    }

    /** "ann stalls", "ann and bob stall". */
    static String inWords(List<String> names, String verb) {
        int last = names.size() - 1;
        return last == 0
                ? names.get(0) + " " + verb + "s"
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last) + " " + verb;
    }

    /** How much time these steps take, after a comma; empty if they take none, or some of it has no exact length. */
    String timeIn(int from, int to) {
        long millis = 0;
        for (int number = from; number <= to; number++) {
            if (step(number).kind() == Step.Kind.TIME) {
                Matcher jump = JUMP.matcher(step(number).text());
                if (!jump.lookingAt()) {
                    return "";
                }
                millis += Long.parseLong(jump.group(1));
            }
        }
        return millis == 0 ? "" : ", while " + inLargerUnits(millis + " ms pass");
    }

    /** Makes "1 minute passes" of "60000 ms pass". A file keeps the latter, so that older ones replay unchanged. */
    private static String inLargerUnits(String text) {
        Matcher jump = JUMP.matcher(text);
        if (!jump.lookingAt()) {
            return text;
        }
        long millis = Long.parseLong(jump.group(1));
        if (millis < 10_000) {
            return text.replaceFirst("^1 ms pass", "1 ms passes");
        }
        ChronoUnit unit = Stream.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS)
                .filter(each -> millis
                        >= each.getDuration().toMillis()
                                * (millis % each.getDuration().toMillis() == 0 ? 1 : 10))
                .findFirst()
                .orElseThrow();
        long count = millis / unit.getDuration().toMillis();
        String name = unit.name().toLowerCase(Locale.ROOT).replaceFirst("s$", "");
        return (millis % unit.getDuration().toMillis() == 0 ? "" : "over ")
                + PlainText.count(count, name)
                + (count == 1 ? " passes" : " pass")
                + text.substring(jump.end());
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
        return LongValues.cutInCode(text, LONGEST_TEXT);
    }
}

package dev.txprops.lab.internal.saga;

import static dev.txprops.catalogue.lending.LendingStep.CHARGE;
import static dev.txprops.catalogue.lending.LendingStep.COUNT;
import static dev.txprops.catalogue.lending.LendingStep.NOTIFY;
import static dev.txprops.catalogue.lending.LendingStep.RESERVE;

import dev.txprops.catalogue.lending.LedgerAction;
import dev.txprops.catalogue.lending.LendingStep;
import dev.txprops.io.internal.PlainText;
import dev.txprops.io.internal.TextTable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** What cannot be taken back: fails each step of a saga in turn, and counts what is left in the stores and the mail. */
public final class SagaOrder {
    /** The message sent early, and sent last. */
    public static final List<List<LendingStep>> STANDARD =
            List.of(List.of(RESERVE, NOTIFY, CHARGE, COUNT), List.of(RESERVE, CHARGE, COUNT, NOTIFY));

    private static final String LEGEND = """
            fails at       the step that refuses, after which the saga walks back
            completed      steps that had committed before it
            compensations  those of them that were undone
            irreversible   those that could not be undone, because a message had left
            corrections    further messages that withdraw it
            sent           all the messages that the member got""";

    /**
     * One saga that walked back.
     *
     * @param failAt the step that failed, from 1
     */
    public record Row(
            String order, int failAt, int completed, int compensations, int irreversible, int corrections, int sent) {}

    private SagaOrder() {}

    /** Reads the four step names, each once, between commas. */
    public static List<LendingStep> parse(String names) {
        List<LendingStep> all = List.of(LendingStep.values());
        String hint = "; name each of " + spell(all) + " once";
        List<LendingStep> order = new ArrayList<>();
        for (String name : names.split(",", -1)) {
            LendingStep step = all.stream()
                    .filter(known -> known.name().equalsIgnoreCase(name.strip()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "unknown step \"" + PlainText.line(name.strip()) + "\" in --order" + hint));
            if (order.contains(step)) {
                throw new IllegalArgumentException("--order repeats " + step + hint);
            }
            order.add(step);
        }
        List<LendingStep> missing =
                all.stream().filter(step -> !order.contains(step)).toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("--order lacks " + spell(missing) + hint);
        }
        return order;
    }

    /** Runs one saga for each order and each step that can fail. */
    public static List<Row> run(List<List<LendingStep>> orders) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (List<LendingStep> order : orders) {
            for (int failAt = 1; failAt <= order.size(); failAt++) {
                rows.add(run(order, failAt));
            }
        }
        return rows;
    }

    private static Row run(List<LendingStep> order, int failAt) throws IOException {
        try (LendingServices library = new LendingServices(order.get(failAt - 1)::equals)) {
            library.orchestrate(order);
            List<String> sent = library.sent();
            return new Row(
                    spell(order),
                    failAt,
                    library.entries("done", order.stream()),
                    library.entries("undone", order.stream().filter(step -> !step.irreversible())),
                    Collections.frequency(sent, LedgerAction.NOTICE),
                    Collections.frequency(sent, LedgerAction.CORRECTION),
                    sent.size());
        }
    }

    /** A table for each order, with its totals; then a legend, and what the tables come to. */
    public static String text(List<Row> rows) {
        Collection<List<Row>> orders = rows.stream()
                .collect(Collectors.groupingBy(Row::order, LinkedHashMap::new, Collectors.toList()))
                .values();
        return String.join(
                "\n\n",
                orders.stream().map(SagaOrder::table).collect(Collectors.joining("\n\n")),
                LEGEND,
                PlainText.paragraph("", orders.stream().map(SagaOrder::moral).collect(Collectors.joining(" "))));
    }

    private static String moral(List<Row> rows) {
        long harmful = rows.stream().filter(row -> row.irreversible > 0).count();
        return "With notify as step %s, %s of the %s failures %s a message that cannot be taken back."
                .formatted(
                        parse(rows.get(0).order).indexOf(NOTIFY) + 1,
                        harmful == 0 ? "none" : harmful,
                        rows.size(),
                        harmful > 1 ? "leave" : "leaves");
    }

    private static String table(List<Row> rows) {
        List<LendingStep> order = parse(rows.get(0).order);
        return "%s: %s in all, at worst %s\n\n%s"
                .formatted(
                        rows.get(0).order.replace(",", ", "),
                        PlainText.count(
                                rows.stream().mapToInt(Row::irreversible).sum(), "irreversible effect"),
                        PlainText.count(
                                rows.stream().mapToInt(Row::compensations).max().orElseThrow(), "compensation"),
                        new TextTable<>(rows)
                                .words("fails at", row -> row.failAt + " " + order.get(row.failAt - 1))
                                .figures("completed", Row::completed)
                                .figures("compensations", Row::compensations)
                                .figures("irreversible", Row::irreversible)
                                .figures("corrections", Row::corrections)
                                .figures("sent", Row::sent));
    }

    private static String spell(List<LendingStep> steps) {
        return steps.stream().map(String::valueOf).collect(Collectors.joining(","));
    }
}

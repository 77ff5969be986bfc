package dev.txprops.report.internal;

import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Finding;
import dev.txprops.io.internal.PlainText;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.internal.Simulator;
import dev.txprops.sim.internal.model.Choice;
import dev.txprops.sim.internal.model.Step;
import dev.txprops.sim.internal.model.Trace;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The what-if terminal. It reads a command a line, so a pipe serves as well as a person. */
public final class Explorer {
    public static final String COMMANDS = """
              Enter, next   take the step marked *
              back          take a step back
              NUMBER        choose that actor or fault; a fair schedule with no more faults follows it
              go STEP       jump to a step; 0 is the start
              run           run to the end, and tell the whole story
              save [FILE]   save this run to its end, with its page
              reset         return to the start of the original run
              help, quit    (a first letter is enough for all but reset)\
            """;

    private final Exploration exploration;
    private final PrintWriter out;

    public Explorer(Simulator simulator, Finding finding, PrintWriter out) {
        this.exploration = new Exploration(simulator, finding);
        this.out = out;
    }

    /**
     * Obeys commands until quit or the end of the input.
     *
     * @param piped whether to echo each command, and to throw at a wrong one rather than ask again
     */
    public void converse(BufferedReader in, boolean piped) throws IOException {
        print(Story.opening(exploration.run()) + "\n\nEnter steps forward. Type help for the other commands.\n");
        show();
        while (true) {
            out.print("\n> ");
            out.flush();
            String line = in.readLine();
            if (line == null || piped) {
                print(line == null ? "" : PlainText.line(line));
            }
            try {
                if (line == null || !obey(line.replace("\uFEFF", "").strip())) {
                    return;
                }
            } catch (IllegalArgumentException | Inconclusive wrong) {
                if (piped) {
                    throw wrong;
                }
                print(PlainText.paragraph("", String.valueOf(wrong.getMessage())));
            }
        }
    }

    /** Returns whether to go on. */
    private boolean obey(String line) {
        String[] words = line.split("\\s+", 2);
        String argument = words.length > 1 ? words[1] : "";
        switch (words[0].toLowerCase(Locale.ROOT)) {
            case "", "n", "next" -> goTo(Math.min(exploration.position() + 1, exploration.length()));
            case "b", "back" -> goTo(Math.max(exploration.position() - 1, 0));
            case "g", "go" -> goTo(number(argument, "go takes the number of a step, as in: go 3"));
            case "r", "run" -> {
                exploration.goTo(exploration.length());
                print(Story.of(exploration.run()));
            }
            case "s", "save" -> save(argument);
            case "reset" -> {
                exploration.reset();
                show();
            }
            case "h", "help", "?" -> print(COMMANDS);
            case "q", "quit", "exit" -> {
                return false;
            }
            default -> choose(number(line, "there is no command \"" + line + "\"; help lists them"));
        }
        return true;
    }

    private static int number(String text, String otherwise) {
        if (!text.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(otherwise);
        }
        return Integer.parseInt(text);
    }

    private void goTo(int step) {
        exploration.goTo(step);
        show();
    }

    private void choose(int number) {
        List<Trace.Option> options = exploration.options();
        if (number < 1 || number > options.size()) {
            throw new IllegalArgumentException(
                    "there is no choice " + number + ": this step has " + PlainText.count(options.size(), "choice"));
        }
        exploration.choose(options.get(number - 1).choice());
        show();
    }

    /** Never writes over a file. */
    private void save(String name) {
        String stem = CounterexampleFile.stem(exploration.run().saved().scenario());
        Path file = name.isEmpty()
                ? IntStream.iterate(1, n -> n + 1)
                        .mapToObj(n -> Reports.defaultFolder().resolve(stem + "-explored-" + n + ".json"))
                        .filter(Explorer::isFree)
                        .findFirst()
                        .orElseThrow()
                : Path.of(name.toLowerCase(Locale.ROOT).endsWith(".json") ? name : name + ".json");
        if (!isFree(file)) {
            throw new IllegalArgumentException(file + " or its page exists already; choose another name");
        }
        Reports.saveAs(file, exploration.run());
        print(Reports.saved(file));
    }

    private static boolean isFree(Path file) {
        return !Files.exists(file) && !Files.exists(Reports.page(file));
    }

    private void show() {
        int at = exploration.position();
        Trace trace = exploration.run().trace();
        String where = "Step " + at + " of " + exploration.length() + (exploration.isChanged() ? " (your run)" : "");
        if (at == 0) {
            print(where + ": the start");
        } else {
            Step step = trace.steps().get(at - 1);
            wrap(where + ": ", (step.lane().isEmpty() ? "" : step.lane() + ": ") + Lanes.describe(step));
            step.notes().forEach(note -> wrap("  ", "(" + note + ")"));
            if (!step.method().isEmpty()) {
                wrap("  in ", step.method() + " (" + step.line() + ")");
            }
        }
        showState(trace, at);
        if (at == exploration.length()) {
            print("\n" + Story.headline(exploration.run()));
        }
        showOptions();
    }

    private void showState(Trace trace, int at) {
        List<String> lines = new ArrayList<>();
        for (TableHistory table : TableHistory.of(trace)) {
            List<Span<List<String>>> rows = table.rows().stream()
                    .filter(row -> row.covers(at) || row.to() == at)
                    .toList();
            if (!rows.isEmpty()) {
                String columns = table.isHistory() ? "" : " (" + String.join(" | ", table.columns()) + ")";
                lines.addAll(PlainText.wrap("  ", 6, table.title() + columns));
            }
            for (Span<List<String>> row : rows) {
                String mark = row.to() == at ? "  - " : row.from() == at && at > 0 ? "  + " : "    ";
                lines.addAll(PlainText.wrap(mark, 6, String.join(" | ", row.value())));
            }
        }
        (at == 0 ? trace.start() : trace.steps().get(at - 1).state())
                .holds()
                .forEach(hold -> lines.addAll(PlainText.wrap("  ", 6, hold.lane() + ": " + hold.label())));
        Flight.in(trace.steps()).stream()
                .filter(flight -> flight.covers(at))
                .map(Span::value)
                .forEach(flight -> lines.addAll(
                        PlainText.wrap("  ", 6, "in flight to " + flight.receiver() + ": " + flight.message())));
        print(lines.isEmpty() ? "State: every store is empty" : "State:\n" + String.join("\n", lines));
    }

    private void showOptions() {
        List<Trace.Option> options = exploration.options();
        if (!options.isEmpty()) {
            print("Next:");
        }
        for (int i = 0; i < options.size(); i++) {
            Choice choice = options.get(i).choice();
            wrap(
                    "  " + (choice.equals(exploration.planned()) ? "* " : "  ") + (i + 1) + "  ",
                    (choice.isFault() ? choice.move().toString().toUpperCase(Locale.ROOT) + ": " : "")
                            + options.get(i).description());
        }
    }

    private void wrap(String head, String text) {
        PlainText.wrap(head, 7, text).forEach(out::println);
    }

    private void print(String text) {
        (text + "\n").lines().forEach(out::println);
        out.flush();
    }
}

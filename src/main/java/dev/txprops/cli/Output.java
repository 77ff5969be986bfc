package dev.txprops.cli;

import dev.txprops.io.internal.Json;
import java.io.PrintWriter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Standard output: text for people, or with {@code --json} one document and nothing else. */
final class Output {
    @Option(names = "--json", description = "Print one JSON document and nothing else.")
    private boolean json;

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init")
    private CommandSpec command;

    /** Prints {@code text} and a line end, unless JSON was asked for. */
    void text(String text) {
        if (!json) {
            print(text);
        }
    }

    /** Prints {@code document} if JSON was asked for. */
    void json(Object document) {
        if (json) {
            print(Json.write(document));
        }
    }

    /** Goes to standard error, so it shows beside JSON too. */
    void error(String message) {
        Main.complain(command.commandLine(), message);
    }

    private void print(String text) {
        PrintWriter out = command.commandLine().getOut();
        text.lines().forEach(out::println);
        if (text.isEmpty() || text.endsWith("\n")) {
            out.println();
        }
        out.flush();
    }
}

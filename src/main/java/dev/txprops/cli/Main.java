package dev.txprops.cli;

import dev.txprops.check.internal.ExitGuard;
import dev.txprops.io.internal.Excerpt;
import dev.txprops.io.internal.PlainText;
import dev.txprops.sim.Inconclusive;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The command line. Its commands, flags, exit codes and JSON fields are a contract that scripts rely on. */
@Command(
        name = "txprops",
        description = "Property-based tests for transaction protocols.",
        footer = "%nExample:%n  txprops check watch/check-then-act",
        scope = ScopeType.INHERIT,
        usageHelpWidth = 100,
        subcommands = {
            ListCommand.class,
            CheckCommand.class,
            ReplayCommand.class,
            ExploreCommand.class,
            ReportCommand.class,
            LabCommand.class,
            ExerciseCommand.class,
            GradeCommand.class
        })
public final class Main {
    static final int AS_EXPECTED = 0;
    static final int UNEXPECTED = 1;
    static final int WRONG_CALL = 2;
    static final int INCONCLUSIVE = 3;

    private static final int LONGEST_MESSAGE = 4_000;

    @CommandLine.Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    /**
     * Runs one command and exits with its code.
     *
     * @param arguments the command and its options
     */
    public static void main(String[] arguments) {
        System.exit(ExitGuard.during(() -> commandLine().execute(arguments)));
    }

    static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((wrong, arguments) -> fail(
                        wrong.getCommandLine(),
                        wrong.getMessage() + " (see "
                                + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help)",
                        WRONG_CALL))
                .setExecutionExceptionHandler((thrown, command, parsed) -> {
                    Throwable failure = thrown;
                    while (failure instanceof CompletionException && failure.getCause() != null) {
                        failure = failure.getCause();
                    }
                    if (failure instanceof IllegalArgumentException) {
                        return fail(command, String.valueOf(failure.getMessage()), WRONG_CALL);
                    }
                    if (failure instanceof Inconclusive) {
                        return fail(command, String.valueOf(failure.getMessage()), INCONCLUSIVE);
                    }
                    // Exit code 1 would claim a verdict.
                    failure.printStackTrace(command.getErr());
                    return fail(command, "stopped by the error above, with no verdict", INCONCLUSIVE);
                });
    }

    private static int fail(CommandLine command, String message, int exitCode) {
        complain(command, message);
        return exitCode;
    }

    /** A message may quote a name or a value from a file, which can be of any length. */
    static void complain(CommandLine command, String message) {
        command.getErr().println("txprops: " + PlainText.text(Excerpt.of(message, LONGEST_MESSAGE)));
        command.getErr().flush();
    }
}

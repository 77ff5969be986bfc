package dev.txprops.cli;

import dev.txprops.io.internal.PlainText;
import dev.txprops.sim.Inconclusive;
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
            ExerciseCommand.class
        })
public final class Main {
    static final int AS_EXPECTED = 0;
    static final int UNEXPECTED = 1;
    static final int WRONG_CALL = 2;
    static final int INCONCLUSIVE = 3;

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
        System.exit(commandLine().execute(arguments));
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
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    if (failure instanceof IllegalArgumentException) {
                        return fail(command, String.valueOf(failure.getMessage()), WRONG_CALL);
                    }
                    if (failure instanceof Inconclusive) {
                        return fail(command, String.valueOf(failure.getMessage()), INCONCLUSIVE);
                    }
                    throw failure;
                });
    }

    private static int fail(CommandLine command, String message, int exitCode) {
        command.getErr().println("txprops: " + PlainText.text(message));
        command.getErr().flush();
        return exitCode;
    }
}

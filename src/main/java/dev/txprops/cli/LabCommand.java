package dev.txprops.cli;

import picocli.CommandLine.Command;

@Command(
        name = "lab",
        description = "Measure what the protocols cost.",
        footer = "%nExample:%n  txprops lab contention",
        subcommands = {
            LabLockWindowCommand.class,
            LabSagaOrderCommand.class,
            LabSagaStylesCommand.class,
            LabContentionCommand.class,
            LabIsolationCommand.class
        })
final class LabCommand {}

package dev.txprops.cli;

import dev.txprops.io.internal.PlainText;
import dev.txprops.lab.internal.lockwindow.LockWindow;
import dev.txprops.lab.internal.lockwindow.LockWindowText;
import dev.txprops.lab.internal.lockwindow.Trial;
import dev.txprops.lab.internal.lockwindow.Trial.Crash;
import dev.txprops.lab.internal.lockwindow.Trial.Mode;
import dev.txprops.lab.internal.lockwindow.Trial.Vote;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "lock-window",
        description = {
            "Measure what two-phase commit costs, between real processes on loopback HTTP.",
            "With no option it runs all the comparisons."
        },
        sortOptions = false,
        abbreviateSynopsis = true,
        footer = "%nExample:%n  txprops lab lock-window --crash participant --participant durable")
final class LabLockWindowCommand implements Callable<Integer> {
    static final class Options {
        @Option(
                names = "--mode",
                paramLabel = "MODE",
                description = "two-phase or sequential (default: both; two-phase with --crash or --participant).")
        @Nullable
        Mode mode;

        @Option(
                names = "--crash",
                paramLabel = "WHO",
                description = "Kill the coordinator or a participant between the rounds.")
        Crash crash = Crash.NONE;

        @Option(
                names = "--participant",
                paramLabel = "KIND",
                description = "volatile or durable: how a two-phase yes vote is kept (default: volatile).")
        @Nullable
        Vote participant;

        @Option(names = "--book", paramLabel = "N", description = "1, 2 or 3 (default: 1).")
        int book = Trial.DEFAULT.book();

        @Option(names = "--member", paramLabel = "N", description = "4, 5 or 6; member 5 is at the limit (default: 4).")
        int member = Trial.DEFAULT.member();

        @Option(
                names = "--slow-ms",
                paramLabel = "MS",
                description = "How long membership takes to vote, up to 10,000 (default: 400).")
        int slowMs = Trial.DEFAULT.slowMs();

        @Option(names = "--participants", paramLabel = "N", description = "2 to 8 services (default: 2).")
        int participants = Trial.DEFAULT.participants();

        List<Trial> trials() {
            boolean compare = mode == null && participant == null && crash == Crash.NONE;
            Vote vote = Objects.requireNonNullElse(participant, Trial.DEFAULT.participant());
            return (compare ? Stream.of(Mode.values()) : Stream.of(Objects.requireNonNullElse(mode, Mode.TWO_PHASE)))
                    .map(each -> new Trial(each, vote, crash, book, member, slowMs, participants))
                    .toList();
        }
    }

    @ArgGroup(validate = false)
    @Nullable
    Options options;

    @Mixin
    final Output output = new Output();

    @Override
    public Integer call() throws IOException {
        List<Trial> trials = options == null ? Trial.standard() : options.trials();
        output.text("Running " + PlainText.count(trials.size(), "loan") + " between real processes...\n");
        List<LockWindow.Row> rows = LockWindow.run(trials);
        output.text(LockWindowText.of(rows));
        output.json(Map.of("rows", rows));
        return Main.AS_EXPECTED;
    }
}

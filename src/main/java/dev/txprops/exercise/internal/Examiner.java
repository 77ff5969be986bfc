package dev.txprops.exercise.internal;

import dev.txprops.check.internal.Checked;
import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Settings;
import dev.txprops.io.internal.PlainText;
import dev.txprops.jqwik.Scenario;
import dev.txprops.report.internal.Story;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.random.RandomSearch;
import dev.txprops.sim.Inconclusive;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** The searches behind one grade, from a fixed seed, and a line of marks for each. */
final class Examiner {
    private static final long SEED = 1;
    /** Counted in runs, so that a grade is quick and still the same on every machine. */
    private static final int SHRINKING_BUDGET = 1_200;

    private final AtomicLong heartbeat = new AtomicLong();
    private final List<String> marks = new ArrayList<>();
    private final boolean tellsStories;

    Examiner(boolean tellsStories) {
        this.tellsStories = tellsStories;
    }

    /** Searches without shrinking: only one failure of a grade is ever shown. */
    RandomSearch.Outcome search(Scenario<?> scenario, int tries) {
        RandomSearch.Plan plan =
                new RandomSearch.Plan(SEED, tries, 1, 1, Settings.defaults().workers());
        RandomSearch.Outcome outcome = RandomSearch.run(Definition.of(scenario), plan, progress());
        if (outcome.mistake() != null) {
            throw outcome.mistake();
        }
        return outcome;
    }

    /** Tells the shortest failure of a scenario that fails within {@code tries}. */
    String story(Scenario<?> scenario, int tries) {
        if (!tellsStories) {
            return "(The command \"exercise\" tells the story of this run.)";
        }
        Checked checked = Checker.check(
                Definition.of(scenario.withLesson("", "")),
                Settings.defaults().withSeed(SEED).withTries(tries),
                progress());
        Finding finding = checked.finding();
        if (finding == null) {
            throw new Inconclusive("a failure did not happen again. Does a field or a static variable carry"
                    + " something from one run to the next?\n" + checked);
        }
        return Story.of(finding);
    }

    void mark(String mark, String subject) {
        marks.add(PlainText.paragraph("  %-8s".formatted(mark), subject));
    }

    /** The marks so far, the conclusion, and any stories that show it. A {@code share} of 1 solves the exercise. */
    Grade conclude(double share, String conclusion, String... stories) {
        List<String> parts = new ArrayList<>(List.of(String.join("\n", marks), PlainText.paragraph("", conclusion)));
        Stream.of(stories).distinct().forEach(parts::add);
        return Grade.of(share, String.join("\n\n", parts).stripTrailing());
    }

    /** Grows for as long as runs keep ending. */
    long heartbeat() {
        return heartbeat.get();
    }

    private Progress progress() {
        return new Progress() {
            private int shrinkingRuns;

            @Override
            public boolean timeIsUp() {
                heartbeat.incrementAndGet();
                return false;
            }

            @Override
            public boolean cancelled() {
                heartbeat.incrementAndGet();
                return ++shrinkingRuns > SHRINKING_BUDGET;
            }
        };
    }
}

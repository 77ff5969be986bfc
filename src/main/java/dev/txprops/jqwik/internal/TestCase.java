package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Counterexample;
import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.check.internal.Token;
import dev.txprops.io.internal.Json;
import dev.txprops.io.internal.SafeFiles;
import dev.txprops.report.internal.Build;
import dev.txprops.report.internal.Reports;
import dev.txprops.report.internal.Story;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a test does about a counterexample, be it a property or a plain test.
 *
 * @param id the test as Maven names it: Class#method
 */
record TestCase(String id) {
    /** Maven knows a nested class as Outer$Inner. */
    static TestCase of(String className, String method) {
        return new TestCase(className.substring(className.lastIndexOf('.') + 1) + "#" + method);
    }

    /** The case that {@code -Dtxprops.replay} asks for, if any. */
    static Optional<Counterexample> requested() {
        return Optional.ofNullable(System.getProperty("txprops.replay")).map(Token::read);
    }

    /** The case that made this test fail last time, if {@code scenario} can still run it. */
    Optional<Counterexample> lastFailure(Definition scenario) {
        try {
            Counterexample saved = CounterexampleFile.read(memo(scenario));
            scenario.workloads().read(saved.workload());
            return Optional.of(saved);
        } catch (IllegalArgumentException missingOrOutdated) {
            return Optional.empty();
        }
    }

    void passed(Definition scenario) {
        try {
            Files.deleteIfExists(memo(scenario));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Saves the failure, also for the next run to try first, and returns the error that tells its story. */
    AssertionError failed(Definition scenario, Finding finding) {
        List<String> footer = new ArrayList<>();
        try {
            SafeFiles.write(memo(scenario), Json.write(finding.saved()));
            Path file = Reports.save(Reports.defaultFolder(), finding);
            footer.add(Reports.saved(file));
            if (Build.isCheckout()) {
                footer.add("Replay: ./txprops replay " + Reports.quoted(file.toString()));
            }
        } catch (IllegalArgumentException unwritable) {
            footer.add("Not saved: " + unwritable.getMessage());
        }
        footer.add("Debug:  "
                + Build.here()
                        .debug(
                                id.substring(0, id.indexOf('#')),
                                id.substring(id.indexOf('#') + 1),
                                Token.of(finding.saved())));
        return told(Story.of(finding) + "\n\n" + String.join("\n", footer));
    }

    /** The story is the trace that matters; a stack of test plumbing under it would push it off the screen. */
    static AssertionError told(String story) {
        AssertionError error = new AssertionError("\n" + story + "\n");
        error.setStackTrace(new StackTraceElement[0]);
        return error;
    }

    private Path memo(Definition scenario) {
        return Path.of("target", "txprops-retry", CounterexampleFile.stem(scenario.name() + "/" + id) + ".json");
    }
}

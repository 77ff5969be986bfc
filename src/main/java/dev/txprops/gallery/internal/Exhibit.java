package dev.txprops.gallery.internal;

import dev.txprops.check.internal.CounterexampleFile;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Finding;
import dev.txprops.io.internal.PlainText;
import dev.txprops.report.internal.Mermaid;
import dev.txprops.report.internal.Story;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One scenario of the gallery, as its templates see it. Only a broken one has a finding. */
record Exhibit(Definition scenario, Survey survey, @Nullable Finding finding) {
    /** A fault with its count, or a condition. */
    record Reach(String what, boolean reached) {}

    String family() {
        int slash = scenario.name().indexOf('/');
        return slash < 0 ? "other" : scenario.name().substring(0, slash);
    }

    String stem() {
        return CounterexampleFile.stem(scenario.name());
    }

    String runs() {
        return String.format(Locale.ROOT, "%,d", survey.runs());
    }

    List<Reach> faults() {
        return survey.faults().entrySet().stream()
                .map(fault -> new Reach(
                        String.format(Locale.ROOT, "%s %,d", fault.getKey(), fault.getValue()), fault.getValue() > 0))
                .toList();
    }

    String faultsFired() {
        return String.format(
                Locale.ROOT,
                "%,d",
                survey.faults().values().stream().mapToLong(Long::longValue).sum());
    }

    List<Reach> conditions() {
        return survey.sometimes().entrySet().stream()
                .map(condition -> new Reach(condition.getKey(), condition.getValue()))
                .toList();
    }

    String conditionsReached() {
        return conditions().stream().filter(Reach::reached).count() + " of "
                + conditions().size();
    }

    String steps() {
        return PlainText.count(Objects.requireNonNull(finding).size().steps(), "step");
    }

    String size() {
        return Story.size(Objects.requireNonNull(finding));
    }

    String diagram() {
        return Mermaid.of(Objects.requireNonNull(finding).trace());
    }
}

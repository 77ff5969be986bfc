package dev.txprops.exercise.internal.rubric;

import dev.txprops.exercise.Exercise;
import dev.txprops.io.internal.PlainText;
import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Grades a diagnosis: each suspect, known by its scenario's name, runs under the one fault that the learner gave it.
 *
 * @param offered the faults that the exercise lists, all of which the correct protocol survives
 */
record FaultsRubric(int tries, Set<Fault> offered, List<Scenario<?>> suspects) implements Rubric<Exercise.Faults> {
    @Override
    public Grade grade(Exercise.Faults answer, Examiner examiner) {
        Map<String, Fault> faults = answer.faults();
        List<Scenario<?>> exposed = new ArrayList<>();
        for (Scenario<?> suspect : suspects) {
            Fault fault = faults.get(suspect.name());
            if (fault == null) {
                examiner.mark("MISSED", "\"" + suspect.name() + "\" has no fault in your map");
            } else if (!offered.contains(fault)) {
                examiner.mark(
                        "MISSED",
                        "\"%s\" has the fault \"%s\", which is not on the list".formatted(suspect.name(), fault));
            } else if (examiner.search(suspect.withFaults(fault), tries).failure() == null) {
                examiner.mark(
                        "MISSED",
                        "\"%s\" holds in %s with the fault \"%s\""
                                .formatted(suspect.name(), PlainText.count(tries, "run"), fault));
            } else {
                examiner.mark("caught", "\"%s\" breaks with the fault \"%s\"".formatted(suspect.name(), fault));
                exposed.add(suspect.withFaults(fault));
            }
        }
        String score = "Caught " + exposed.size() + " of " + suspects.size();
        // The run that the learner missed would name the fault, so stories come only with the solution.
        return exposed.size() < suspects.size()
                ? examiner.conclude(
                        (double) exposed.size() / suspects.size(),
                        score + ". A test that passes says nothing about a fault that it never tried.")
                : examiner.conclude(
                        1,
                        score + ". Compare these stories with your own:",
                        exposed.stream()
                                .map(suspect -> examiner.story(suspect, tries))
                                .toArray(String[]::new));
    }
}

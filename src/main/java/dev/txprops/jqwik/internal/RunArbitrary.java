package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Definition;
import dev.txprops.jqwik.Run;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCases;
import net.jqwik.api.RandomGenerator;

/** Generates the same cases as the command line: each from one number, which jqwik draws. */
record RunArbitrary(Definition scenario) implements Arbitrary<Run> {
    @Override
    public RandomGenerator<Run> generator(int size) {
        return random ->
                PropertyCheck.current().next(scenario, random.nextLong()).shrinkable();
    }

    @Override
    public EdgeCases<Run> edgeCases(int most) {
        return EdgeCases.none();
    }
}

package dev.txprops.jqwik.internal;

import dev.txprops.check.internal.Definition;
import dev.txprops.jqwik.Run;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCases;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.Shrinkable;

/** Generates the same cases as the command line: each from one number, which jqwik draws. The judge shrinks them. */
record RunArbitrary(Definition scenario) implements Arbitrary<Run> {
    @Override
    public RandomGenerator<Run> generator(int size) {
        return random -> Shrinkable.unshrinkable(PropertyCheck.current().next(scenario, random.nextLong()));
    }

    @Override
    public EdgeCases<Run> edgeCases(int most) {
        return EdgeCases.none();
    }
}

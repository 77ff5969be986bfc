package dev.txprops.jqwik;

import java.util.List;

/**
 * Offers scenarios to the command line and to {@link RunOf}. Name the class, which needs a public constructor without
 * parameters, in {@code META-INF/services/dev.txprops.jqwik.ScenarioProvider}.
 */
public interface ScenarioProvider {
    /** {@return the scenarios, in the order to list them} */
    List<Scenario<?>> scenarios();
}

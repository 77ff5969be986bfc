package dev.txprops.jqwik;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Beside {@code @ForAll}, fills a {@link Run} parameter from the scenario that a {@link ScenarioProvider} offers by this name. */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
public @interface RunOf {
    /** {@return the scenario's name} */
    String value();
}

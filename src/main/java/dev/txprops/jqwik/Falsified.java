package dev.txprops.jqwik;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import net.jqwik.api.Tag;

/**
 * Turns a property on a {@link Run} around: it passes only if a counterexample is found, within 50,000 tries by default.
 * The property gets the tag {@code broken}.
 */
@Tag("broken")
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Falsified {
    /** {@return the invariant that must break} */
    String invariant();

    /** {@return the most steps that the shrunk counterexample may have} */
    int steps() default Integer.MAX_VALUE;

    /** {@return the most faults that it may have} */
    int faults() default Integer.MAX_VALUE;

    /** {@return the most switches between actors that it may have} */
    int switches() default Integer.MAX_VALUE;
}

package dev.txprops.io.internal;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises Kotlin's classes by name, so that nobody needs its library. */
public final class Kotlin {
    private static final ClassValue<Boolean> COMPILED = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            // A lambda's class is made at run time, in the nest of the class that wrote it.
            return Stream.of((type.isHidden() ? type.getNestHost() : type).getDeclaredAnnotations())
                    .anyMatch(
                            annotation -> annotation.annotationType().getName().equals("kotlin.Metadata"));
        }
    };

    private Kotlin() {}

    /** Whether Kotlin's compiler wrote this class or lambda. */
    public static boolean compiled(Class<?> type) {
        return COMPILED.get(type);
    }

    /** Whether {@code value} is Unit, or the end of a chain of AssertJ's. */
    public static boolean endsAnAssertion(@Nullable Object value) {
        return value != null
                && Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
                        .map(Class::getName)
                        .anyMatch(name ->
                                name.equals("kotlin.Unit") || name.equals("org.assertj.core.api.AbstractAssert"));
    }
}

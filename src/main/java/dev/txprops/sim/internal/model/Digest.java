package dev.txprops.sim.internal.model;

import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Hashes of 64 bits. Among a million of them, two agree by chance about once in thirty million searches. */
public final class Digest {
    /** Classes whose text tells all about a value. */
    private static final Set<Class<?>> SCALARS =
            Set.of(String.class, Boolean.class, Character.class, Integer.class, Long.class, Double.class);

    private static final int DEEPEST = 16;

    private Digest() {}

    /** The order of the two matters. For a set, add up the digests of its members. */
    public static long mix(long first, long second) {
        return scramble(scramble(first) + second);
    }

    public static long mix(long first, boolean second) {
        return mix(first, second ? 1 : 0);
    }

    public static long of(String text) {
        long digest = text.length();
        for (int i = 0; i < text.length(); i++) {
            digest = scramble(digest + text.charAt(i));
        }
        return scramble(digest);
    }

    /** Empty unless the value is built from scalars, enums, lists and records, as anything else may hide state. */
    public static OptionalLong ofValue(@Nullable Object value) {
        return ofValue(value, DEEPEST);
    }

    private static OptionalLong ofValue(@Nullable Object value, int depthLeft) {
        if (value == null) {
            return OptionalLong.of(0);
        }
        long digest = of(value.getClass().getName());
        if (value instanceof Enum<?> constant) {
            return OptionalLong.of(mix(digest, of(constant.name())));
        }
        if (value instanceof byte[] bytes) {
            return OptionalLong.of(mix(digest, of(HexFormat.of().formatHex(bytes))));
        }
        if (SCALARS.contains(value.getClass())) {
            return OptionalLong.of(mix(digest, of(value.toString())));
        }
        List<?> parts = depthLeft == 0 ? null : partsOf(value);
        if (parts == null) {
            return OptionalLong.empty();
        }
        for (Object part : parts) {
            OptionalLong next = ofValue(part, depthLeft - 1);
            if (next.isEmpty()) {
                return next;
            }
            digest = mix(digest, next.getAsLong());
        }
        return OptionalLong.of(digest);
    }

    private static @Nullable List<?> partsOf(Object value) {
        if (value instanceof List<?> list && value.getClass().getName().startsWith("java.util.")) {
            return list;
        }
        if (!value.getClass().isRecord()) {
            return null;
        }
        List<@Nullable Object> parts = new ArrayList<>();
        try {
            for (RecordComponent component : value.getClass().getRecordComponents()) {
                var field = value.getClass().getDeclaredField(component.getName());
                if (!field.trySetAccessible()) {
                    return null;
                }
                parts.add(field.get(value));
            }
        } catch (ReflectiveOperationException impossible) {
            throw new LinkageError(value.getClass().getName(), impossible);
        }
        return parts;
    }

    /** One step of the SplitMix64 generator. */
    private static long scramble(long seed) {
        long bits = seed + 0x9e3779b97f4a7c15L;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }
}

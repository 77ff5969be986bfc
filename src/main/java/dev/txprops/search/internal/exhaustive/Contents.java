package dev.txprops.search.internal.exhaustive;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.sql.Wrapper;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** How to read what an object of one class holds, without running any of the user's code. */
record Contents(Kind kind, Function<Object, List<?>> reader) {
    enum Kind {
        /** Nothing in it can change, or it is a part of the world and records its own use. */
        INERT,
        /** It always holds the same objects, which may themselves change. */
        FIXED,
        VARIABLE,
        /** There is no telling whether it has changed. */
        HIDDEN
    }

    private static final Contents INERT = new Contents(Kind.INERT, object -> List.of());
    private static final Contents HIDDEN = new Contents(Kind.HIDDEN, object -> List.of());

    private static final Pattern VALUES = Pattern.compile(
            "java\\.lang\\.(Object|String|Boolean|Character|Byte|Short|Integer|Long|Float|Double|Class|ThreadLocal.*)"
                    + "|java\\.(math|time)\\..*|java\\.net\\.URI|sun\\.nio\\.(cs\\..*|fs\\..*Path)"
                    + "|java\\.util\\.(UUID|Locale|Currency|Optional(Int|Long|Double)|regex\\.Pattern|logging\\.Logger)");
    private static final Pattern OURS = Pattern.compile("dev\\.txprops\\.(sim|jqwik)\\.internal\\..*|net\\.jqwik\\..*");

    /** Their text tells all that they hold. */
    private static final List<Class<?>> TEXTUAL = List.of(
            Number.class,
            AtomicBoolean.class,
            AtomicIntegerArray.class,
            AtomicLongArray.class,
            BitSet.class,
            CharSequence.class);

    private static final ClassValue<Contents> OF_OBJECTS = cached(Contents::workOut);
    private static final ClassValue<Contents> OF_STATICS = cached(Contents::workOutStatics);

    static Contents of(Class<?> type) {
        return OF_OBJECTS.get(type);
    }

    /** Of the static variables that the code of {@code type} is likely to use. The reader ignores its argument. */
    static Contents ofStatics(Class<?> type) {
        return OF_STATICS.get(type);
    }

    private static ClassValue<Contents> cached(Function<Class<?>, Contents> work) {
        return new ClassValue<>() {
            @Override
            protected Contents computeValue(Class<?> type) {
                return work.apply(type);
            }
        };
    }

    private static Contents workOut(Class<?> type) {
        if (type.isArray()) {
            return new Contents(Kind.VARIABLE, Contents::elements);
        }
        if (Proxy.isProxyClass(type)) {
            // A JDBC connection or statement has settings that change with no step.
            return Wrapper.class.isAssignableFrom(type) && !DataSource.class.isAssignableFrom(type)
                    ? HIDDEN
                    : new Contents(Kind.FIXED, proxy -> List.of(Proxy.getInvocationHandler(proxy)));
        }
        if (VALUES.matcher(type.getName()).matches()
                || (OURS.matcher(type.getName()).matches() && !type.isHidden())) {
            return INERT;
        }
        return isJdks(type) ? ofTheJdks(type) : ofFields(type);
    }

    /** The JDK keeps its fields to itself. */
    private static Contents ofTheJdks(Class<?> type) {
        Kind kind = type.getName().startsWith("java.util.ImmutableCollections") ? Kind.FIXED : Kind.VARIABLE;
        if (Collection.class.isAssignableFrom(type)) {
            return new Contents(kind, items -> Arrays.asList(((Collection<?>) items).toArray()));
        }
        if (Map.class.isAssignableFrom(type)) {
            return new Contents(kind, Contents::keysAndValues);
        }
        if (Map.Entry.class.isAssignableFrom(type)) {
            return new Contents(
                    kind,
                    entry -> Arrays.asList(((Map.Entry<?, ?>) entry).getKey(), ((Map.Entry<?, ?>) entry).getValue()));
        }
        if (type == Optional.class) {
            return new Contents(
                    Kind.FIXED, optional -> ((Optional<?>) optional).stream().toList());
        }
        if (type == AtomicReference.class) {
            return new Contents(kind, reference -> Collections.singletonList(((AtomicReference<?>) reference).get()));
        }
        if (TEXTUAL.stream().anyMatch(textual -> textual.isAssignableFrom(type))) {
            return new Contents(kind, value -> List.of(value.toString()));
        }
        return Enum.class.isAssignableFrom(type) || Comparator.class.isAssignableFrom(type) ? INERT : HIDDEN;
    }

    private static Contents ofFields(Class<?> type) {
        List<Field> fields = new ArrayList<>();
        Class<?> level = type;
        for (; !isJdks(level); level = level.getSuperclass()) {
            Stream.of(level.getDeclaredFields())
                    .filter(field -> !Modifier.isStatic(field.getModifiers()))
                    .forEach(fields::add);
        }
        boolean inheritsState = level != Object.class && level != Record.class && level != Enum.class;
        if (inheritsState || !fields.stream().allMatch(Field::trySetAccessible)) {
            return HIDDEN;
        }
        return reading(fields);
    }

    /** A constant counts only if it is a container, as loggers and the like would lead everywhere. */
    private static Contents workOutStatics(Class<?> type) {
        if (isJdks(type)
                || Proxy.isProxyClass(type)
                || OURS.matcher(type.getName()).matches()) {
            return INERT;
        }
        List<Field> fields = Stream.of(type, type.getNestHost())
                .distinct()
                .flatMap(owner -> Stream.of(owner.getDeclaredFields()))
                .filter(field -> Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .filter(field -> !Modifier.isFinal(field.getModifiers())
                        || field.getType().isArray()
                        || field.getType().getName().startsWith("java.util.")
                        || field.getType().getNestHost() == type.getNestHost())
                .filter(Field::trySetAccessible)
                .toList();
        return fields.isEmpty() ? INERT : reading(fields);
    }

    private static Contents reading(List<Field> fields) {
        boolean fixed = fields.stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
        return new Contents(fixed ? Kind.FIXED : Kind.VARIABLE, object -> {
            List<@Nullable Object> values = new ArrayList<>(fields.size());
            try {
                for (Field field : fields) {
                    values.add(field.get(object));
                }
            } catch (IllegalAccessException impossible) {
                throw new LinkageError(object.getClass().getName(), impossible);
            }
            return values;
        });
    }

    private static boolean isJdks(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader == null || loader == ClassLoader.getPlatformClassLoader();
    }

    private static List<?> elements(Object array) {
        int length = Math.min(Array.getLength(array), PlainVariables.MOST + 1);
        return IntStream.range(0, length).mapToObj(i -> Array.get(array, i)).toList();
    }

    private static List<?> keysAndValues(Object map) {
        List<@Nullable Object> parts = new ArrayList<>();
        ((Map<?, ?>) map).forEach((key, value) -> Collections.addAll(parts, key, value));
        return parts;
    }
}

package dev.txprops.sim.internal.net;

import java.io.IOException;
import java.io.NotSerializableException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisHelper;

/** Deep copies, so that caller and callee share nothing, as over a real network. A copy has its original's class. */
final class Copier {
    private static final Set<Class<?>> IMMUTABLE = Set.of(
            String.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            UUID.class,
            Class.class);

    /** Enough for a chain of a million objects. It is reserved, and used only as far as needed. */
    private static final long DEEP_STACK_BYTES = 1L << 29;

    /** Objects may refer to each other in a circle. */
    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(4);

    private Copier() {}

    /** @throws IllegalArgumentException if the value cannot be copied */
    static @Nullable Object copyOf(@Nullable Object value) {
        try {
            return value == null || staysItself(value) ? value : new Copier().copy(value);
        } catch (StackOverflowError longChain) {
            return onADeepStack(value);
        }
    }

    private static @Nullable Object onADeepStack(@Nullable Object value) {
        FutureTask<@Nullable Object> copying = new FutureTask<>(() -> new Copier().copy(value));
        new Thread(null, copying, "txprops-copier", DEEP_STACK_BYTES).start();
        try {
            return copying.get();
        } catch (ExecutionException | InterruptedException failure) {
            throw failure.getCause() instanceof IllegalArgumentException explained
                    ? explained
                    : new IllegalArgumentException("its objects are nested too deeply", failure);
        }
    }

    /** A stub does too. */
    private static boolean staysItself(Object value) {
        Class<?> type = value.getClass();
        return IMMUTABLE.contains(type)
                || value instanceof Enum
                || Proxy.isProxyClass(type)
                || (!type.isArray() && type.getPackageName().equals("java.time"));
    }

    private @Nullable Object copy(@Nullable Object value) {
        if (value == null || staysItself(value)) {
            return value;
        }
        try {
            Object known = copies.get(value);
            return known != null ? known : remember(value, fresh(value));
        } catch (ReflectiveOperationException | InaccessibleObjectException | IOException failure) {
            throw new IllegalArgumentException(
                    "a " + value.getClass().getName() + " cannot be copied. Send records, lists and plain values.",
                    failure);
        }
    }

    private <T> T remember(Object original, T copy) {
        copies.put(original, copy);
        return copy;
    }

    private Object fresh(Object value) throws ReflectiveOperationException, IOException {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            return array(value);
        }
        if (type.isRecord()) {
            return record(value);
        }
        if (value instanceof Optional<?> optional) {
            return optional.map(this::copy);
        }
        if (value instanceof Collection || value instanceof Map) {
            if (!canOpen(type)) {
                return container(value);
            }
        } else if (type.isHidden() || type.isAnonymousClass()) {
            throw new IllegalArgumentException(
                    "a lambda or an anonymous class is code, not data. For a callback, offer it with Node.serve on the caller's node and pass that stub.");
        }
        return canOpen(type) ? withOwnFields(value, ObjenesisHelper.newInstance(type)) : serialized(value);
    }

    private static boolean isJdks(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    /** The JDK keeps its classes' fields to itself. Those of its abstract collections hold no elements. */
    private static boolean canOpen(Class<?> type) {
        return isJdks(type)
                ? type == Object.class || type.getName().startsWith("java.util.Abstract")
                : canOpen(type.getSuperclass());
    }

    private Object array(Object array) {
        int length = Array.getLength(array);
        Object copy = remember(array, Array.newInstance(array.getClass().getComponentType(), length));
        System.arraycopy(array, 0, copy, 0, length);
        if (copy instanceof Object[] items) {
            Arrays.setAll(items, i -> copy(items[i]));
        }
        return copy;
    }

    private Object record(Object record) throws ReflectiveOperationException {
        RecordComponent[] components = record.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        @Nullable Object[] values = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            types[i] = components[i].getType();
            values[i] = copy(accessor.invoke(record));
        }
        Constructor<?> constructor = record.getClass().getDeclaredConstructor(types);
        constructor.setAccessible(true);
        return constructor.newInstance(values);
    }

    /** Fills {@code copy} with copies of the fields that are not the JDK's. */
    private Object withOwnFields(Object value, Object copy) throws IllegalAccessException {
        remember(value, copy);
        for (Class<?> type = value.getClass(); !isJdks(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                // The test that encloses an inner class is no part of its value.
                if (!Modifier.isStatic(field.getModifiers()) && !(field.isSynthetic() && type.isAnonymousClass())) {
                    field.setAccessible(true);
                    field.set(copy, copy(field.get(value)));
                }
            }
        }
        return copy;
    }

    /** A collection or a map of the JDK's, or one that extends it. */
    private Object container(Object value) throws ReflectiveOperationException, IOException {
        if (value.getClass().getName().startsWith("java.util.ImmutableCollections")
                && value instanceof Collection<?> items
                && items.stream().allMatch(item -> item == null || staysItself(item))) {
            return value;
        }
        if (value instanceof Cloneable) {
            // A clone keeps the class, the comparator and the kind of order.
            Method clone = value.getClass().getMethod("clone");
            clone.trySetAccessible();
            return refill(value, withOwnFields(value, clone.invoke(value)));
        }
        try {
            return serialized(value);
        } catch (NotSerializableException view) {
            // A sublist, or a map's keys or values: no signature can name its class.
            return refill(
                    value,
                    value instanceof Map
                            ? new LinkedHashMap<>()
                            : value instanceof Set ? new LinkedHashSet<>() : new ArrayList<>());
        }
    }

    @SuppressWarnings("unchecked")
    private Object refill(Object original, Object copy) {
        remember(original, copy);
        if (original instanceof Map<?, ?> entries) {
            Map<@Nullable Object, @Nullable Object> map = (Map<@Nullable Object, @Nullable Object>) copy;
            map.clear();
            entries.forEach((key, item) -> map.put(copy(key), copy(item)));
        } else {
            Collection<@Nullable Object> items = (Collection<@Nullable Object>) copy;
            items.clear();
            ((Collection<?>) original).forEach(item -> items.add(copy(item)));
        }
        return copy;
    }

    /** For what only the JDK can take apart. The user's objects inside it need not be serializable. */
    private Object serialized(Object value) throws IOException, ClassNotFoundException {
        return Serialized.copy(
                value,
                part -> part instanceof Comparator ? part : copy(part),
                part -> part instanceof Comparator
                        || part instanceof Optional
                        || staysItself(part)
                        || !isJdks(part.getClass()));
    }
}

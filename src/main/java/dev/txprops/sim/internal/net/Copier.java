package dev.txprops.sim.internal.net;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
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
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.objenesis.ObjenesisHelper;

/** Deep copies, so that caller and callee share nothing, as over a real network. A stub stays itself. */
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
            UUID.class);

    /** Objects may refer to each other in a circle. */
    private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>(4);

    private Copier() {}

    /** @throws IllegalArgumentException if the value cannot be copied */
    static @Nullable Object copyOf(@Nullable Object value) {
        return value == null || staysItself(value) ? value : new Copier().copy(value);
    }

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
        if (value instanceof Collection<?> items && (isJdks(type) || !canOpen(type))) {
            Collection<@Nullable Object> copy = remember(items, emptyLike(items));
            items.forEach(item -> copy.add(copy(item)));
            return copy;
        }
        if (value instanceof Map<?, ?> map && (isJdks(type) || !canOpen(type))) {
            Map<@Nullable Object, @Nullable Object> copy = remember(map, emptyLike(map));
            map.forEach((key, item) -> copy.put(copy(key), copy(item)));
            return copy;
        }
        if (type.isHidden() || type.isAnonymousClass()) {
            throw new IllegalArgumentException(
                    "a lambda or an anonymous class is code, not data. For a callback, offer it with Node.serve on the caller's node and pass that stub.");
        }
        return canOpen(type) ? fieldByField(value) : serialized(value);
    }

    private static boolean isJdks(Class<?> type) {
        return type.getName().startsWith("java.");
    }

    /** The JDK keeps its classes' fields to itself. */
    private static boolean canOpen(Class<?> type) {
        return type == Object.class || (!isJdks(type) && canOpen(type.getSuperclass()));
    }

    private Object array(Object array) {
        int length = Array.getLength(array);
        Object copy = remember(array, Array.newInstance(array.getClass().getComponentType(), length));
        for (int i = 0; i < length; i++) {
            Array.set(copy, i, copy(Array.get(array, i)));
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

    private Object fieldByField(Object value) throws IllegalAccessException {
        Object copy = remember(value, ObjenesisHelper.newInstance(value.getClass()));
        for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    field.set(copy, copy(field.get(value)));
                }
            }
        }
        return copy;
    }

    /** For Date, URI, Currency and their like. The bytes that it reads are those that it has just written. */
    private static Object serialized(Object value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    /** Of a type that fits wherever the original did, and with the same order. */
    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Collection<@Nullable Object> emptyLike(Collection<?> items) throws ReflectiveOperationException {
        if (items instanceof EnumSet<?> set) {
            Collection copy = set.clone();
            copy.clear();
            return copy;
        }
        if (items instanceof SortedSet set) {
            return new TreeSet<>(set.comparator());
        }
        if (items instanceof PriorityQueue queue) {
            return new PriorityQueue<>(queue.comparator());
        }
        if (items instanceof Set) {
            return new LinkedHashSet<>();
        }
        return Modifier.isPublic(items.getClass().getModifiers())
                ? items.getClass().getConstructor().newInstance()
                : new ArrayList<>();
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static Map<@Nullable Object, @Nullable Object> emptyLike(Map<?, ?> map)
            throws ReflectiveOperationException {
        if (map instanceof EnumMap<?, ?> byEnum) {
            Map copy = byEnum.clone();
            copy.clear();
            return copy;
        }
        if (map instanceof SortedMap sorted) {
            return new TreeMap<>(sorted.comparator());
        }
        return map.getClass() != HashMap.class
                        && Modifier.isPublic(map.getClass().getModifiers())
                ? map.getClass().getConstructor().newInstance()
                : new LinkedHashMap<>();
    }
}

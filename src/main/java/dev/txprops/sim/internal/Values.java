package dev.txprops.sim.internal;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arguments and results on their way between nodes. */
final class Values {
    private Values() {}

    /**
     * A deep copy, so that caller and callee share nothing, as over a real network. A stub stays itself.
     *
     * @throws IllegalArgumentException if the value cannot be copied
     */
    static @Nullable Object copy(@Nullable Object value) {
        if (value == null || isImmutable(value)) {
            return value;
        }
        if (value instanceof Collection<?> items) {
            Collection<@Nullable Object> copy = items instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
            items.forEach(item -> copy.add(copy(item)));
            return copy;
        }
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
            map.forEach((key, item) -> copy.put(copy(key), copy(item)));
            return copy;
        }
        if (value instanceof Optional<?> optional) {
            return optional.map(Values::copy);
        }
        return value instanceof Record ? copyRecord(value) : Beans.MAPPER.convertValue(value, value.getClass());
    }

    /** As a reader would write it: text in quotes, and no identity hash, which would differ from run to run. */
    static String show(@Nullable Object value) {
        if (value instanceof String text) {
            return "'" + text + "'";
        }
        String text = Arrays.deepToString(new Object[] {value});
        return text.substring(1, text.length() - 1).replaceAll("(?:[\\w$]+\\.)*([\\w$]+)@[0-9a-f]{5,8}\\b", "$1");
    }

    private static boolean isImmutable(Object value) {
        return value instanceof String
                || value instanceof Boolean
                || value instanceof Character
                || value instanceof Enum
                || value instanceof UUID
                || Proxy.isProxyClass(value.getClass())
                || (value instanceof Number && !(value instanceof AtomicInteger || value instanceof AtomicLong))
                || value.getClass().getPackageName().equals("java.time");
    }

    private static Object copyRecord(Object record) {
        RecordComponent[] components = record.getClass().getRecordComponents();
        try {
            @Nullable Object[] copies = new Object[components.length];
            for (int i = 0; i < components.length; i++) {
                Method accessor = components[i].getAccessor();
                accessor.setAccessible(true);
                copies[i] = copy(accessor.invoke(record));
            }
            Constructor<?> constructor = record.getClass()
                    .getDeclaredConstructor(
                            Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            return constructor.newInstance(copies);
        } catch (ReflectiveOperationException failure) {
            throw new IllegalArgumentException(record.getClass().getName() + " cannot be copied", failure);
        }
    }

    /** Loaded only when a scenario needs it. */
    private static final class Beans {
        static final ObjectMapper MAPPER = new ObjectMapper()
                .setVisibility(PropertyAccessor.ALL, Visibility.NONE)
                .setVisibility(PropertyAccessor.FIELD, Visibility.ANY);
    }
}

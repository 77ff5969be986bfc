package dev.txprops.jqwik.internal;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.ValueInstantiators;
import dev.txprops.io.internal.Kotlin;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.objenesis.ObjenesisHelper;

/** A data class has no constructor that Jackson can call, so it is made empty, and Jackson fills in its fields. */
final class KotlinClasses extends ValueInstantiators.Base {
    @Override
    @SuppressWarnings("serial")
    public ValueInstantiator findValueInstantiator(
            DeserializationConfig config, BeanDescription bean, ValueInstantiator usual) {
        Class<?> type = bean.getBeanClass();
        if (!Kotlin.compiled(type) || Modifier.isAbstract(type.getModifiers()) || usual.canCreateFromObjectWith()) {
            return usual;
        }
        return new ValueInstantiator.Base(type) {
            @Override
            public boolean canCreateUsingDefault() {
                return true;
            }

            @Override
            public Object createUsingDefault(DeserializationContext context) {
                return instance(type);
            }
        };
    }

    /** An {@code object} must stay the only one of its class. */
    private static Object instance(Class<?> type) {
        try {
            Field singleton = type.getDeclaredField("INSTANCE");
            singleton.setAccessible(true);
            return singleton.get(null);
        } catch (ReflectiveOperationException notAnObject) {
            return ObjenesisHelper.newInstance(type);
        }
    }
}

package dev.txprops.sim.internal.support;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The routine parts of a dynamic proxy. */
public final class Proxies {
    private Proxies() {}

    public static <T> T of(Class<T> api, InvocationHandler handler) {
        return api.cast(Proxy.newProxyInstance(api.getClassLoader(), new Class<?>[] {api}, handler));
    }

    /** Answers {@code equals}, {@code hashCode} and {@code toString}. */
    public static Object identity(Object proxy, Method method, Object[] arguments, String name) {
        return switch (method.getName()) {
            case "equals" -> proxy == arguments[0];
            case "hashCode" -> name.hashCode();
            default -> name;
        };
    }

    /** Calls the real object, and lets what it throws through unwrapped. */
    public static @Nullable Object forward(Object real, Method method, Object @Nullable [] arguments)
            throws SQLException {
        try {
            return method.invoke(real, arguments);
        } catch (InvocationTargetException wrapper) {
            if (wrapper.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (wrapper.getCause() instanceof Error error) {
                throw error;
            }
            throw wrapper.getCause() instanceof SQLException failure ? failure : new SQLException(wrapper.getCause());
        } catch (IllegalAccessException impossible) {
            throw new LinkageError(method.getName(), impossible);
        }
    }
}

package properties;

import java.lang.reflect.Method;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.Tag;
import net.jqwik.api.lifecycle.AroundPropertyHook;
import net.jqwik.api.lifecycle.BeforeContainerHook;
import net.jqwik.api.lifecycle.ContainerLifecycleContext;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.PropagationMode;
import net.jqwik.api.lifecycle.PropertyExecutionResult;
import net.jqwik.api.lifecycle.PropertyExecutor;
import net.jqwik.api.lifecycle.PropertyLifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;

/**
 * One bug in a protocol breaks most of its properties, and each would tell the same story. So a class with the tag
 * "headline" stops at its first failure. jqwik finds this hook through {@code META-INF/services}.
 */
public final class FirstFailureOnly implements BeforeContainerHook, SkipExecutionHook, AroundPropertyHook {
    private static final Set<Class<?>> FAILED = ConcurrentHashMap.newKeySet();

    @Override
    public PropagationMode propagateTo() {
        return PropagationMode.ALL_DESCENDANTS;
    }

    /** Mutation testing runs a class many times in one JVM. */
    @Override
    public void beforeContainer(ContainerLifecycleContext context) {
        context.optionalContainerClass().ifPresent(FAILED::remove);
    }

    @Override
    public SkipResult shouldBeSkipped(LifecycleContext context) {
        return context.optionalElement().orElse(null) instanceof Method property
                        && FAILED.contains(property.getDeclaringClass())
                ? SkipResult.skip("an earlier property of this class failed")
                : SkipResult.doNotSkip();
    }

    /** Outside txprops's own hook, which turns the failure of a broken variant into a success. */
    @Override
    public int aroundPropertyProximity() {
        return -100;
    }

    @Override
    public PropertyExecutionResult aroundProperty(PropertyLifecycleContext context, PropertyExecutor property)
            throws Throwable {
        PropertyExecutionResult result = property.execute();
        boolean headline = context.findAnnotationsInContainer(Tag.class).stream()
                .anyMatch(tag -> tag.value().equals("headline"));
        if (headline && result.status() == PropertyExecutionResult.Status.FAILED) {
            FAILED.add(context.containerClass());
        }
        return result;
    }
}

package dev.txprops.spring.internal;

import dev.txprops.spring.internal.RoutedService.Instance;
import java.lang.reflect.Method;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;

/** Sends the tasks of an executor or scheduler bean to the current node's executor, where they are actors. */
final class RoutedExecutor implements MethodInterceptor {
    /** For an executor that starts a thread for each task: more than any run will use. */
    private static final int UNBOUNDED = 1000;

    private final RoutedService service;
    private final String name;
    private final @Nullable TaskDecorator decorator;

    private RoutedExecutor(RoutedService service, String name, @Nullable TaskDecorator decorator) {
        this.service = service;
        this.name = name;
        this.decorator = decorator;
    }

    /** Returns any other bean as it is. */
    static Object around(Object bean, String name, RoutedService service) {
        if (!(bean instanceof Executor || bean instanceof TaskScheduler) || !ownsThreads(bean)) {
            return bean;
        }
        service.addExecutor(name, threads(bean));
        DirectFieldAccessor fields = new DirectFieldAccessor(bean);
        boolean isSprings = !bean.getClass().getName().startsWith("java.");
        Object decorator = isSprings && fields.isReadableProperty("taskDecorator")
                ? fields.getPropertyValue("taskDecorator")
                : null;
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(isSprings);
        proxy.addAdvice(new RoutedExecutor(service, name, decorator instanceof TaskDecorator own ? own : null));
        return proxy.getProxy();
    }

    /** Anything else runs tasks in place, or hands them to another executor and must keep its own behaviour. */
    private static boolean ownsThreads(Object bean) {
        Class<?> type = bean.getClass();
        return bean instanceof ThreadPoolTaskExecutor
                || bean instanceof ThreadPoolTaskScheduler
                || bean instanceof SimpleAsyncTaskExecutor
                || bean instanceof VirtualThreadTaskExecutor
                || type.getName().startsWith("java.util.concurrent.");
    }

    private static int threads(Object bean) {
        if (bean instanceof ThreadPoolTaskExecutor pool) {
            return threads(pool.getThreadPoolExecutor());
        } else if (bean instanceof ThreadPoolTaskScheduler pool) {
            return threads(pool.getScheduledThreadPoolExecutor());
        } else if (bean instanceof ThreadPoolExecutor pool) {
            // A pool grows past its core only when its queue is full.
            boolean grows = pool.getQueue().remainingCapacity() == 0;
            return Math.max(1, Math.min(UNBOUNDED, grows ? pool.getMaximumPoolSize() : pool.getCorePoolSize()));
        }
        // The JDK's single-thread executors are wrappers that do not tell their size.
        return bean.getClass().getName().contains("Delegated") ? 1 : UNBOUNDED;
    }

    /** A story's name for the bean's tasks. */
    static String laneOf(String bean) {
        return bean.equals("applicationTaskExecutor") || bean.equals("taskExecutor") ? "async" : bean;
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Method method = call.getMethod();
        if (!method.getName().matches("(execute|submit|schedule|invoke).*") || service.isBeforeRuns()) {
            return call.proceed();
        }
        Instance instance = service.instance();
        ScheduledExecutorService actors =
                Objects.requireNonNull(instance.executors().get(name));
        if (method.getDeclaringClass().isInstance(actors)) {
            return AopUtils.invokeJoinpointUsingReflection(actors, method, call.getArguments());
        }
        ConcurrentTaskScheduler adapter = new ConcurrentTaskScheduler(actors, actors);
        adapter.setClock(instance.node().wallClock());
        if (decorator != null) {
            adapter.setTaskDecorator(decorator);
        }
        Method same = ClassUtils.getMethod(adapter.getClass(), method.getName(), method.getParameterTypes());
        return AopUtils.invokeJoinpointUsingReflection(adapter, same, call.getArguments());
    }
}

package dev.txprops.spring.internal;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.cache.support.NoOpCache;

/** Gives each life of each node empty caches of its own, in place of a cache manager's in-memory ones. */
final class RoutedCaches implements MethodInterceptor {
    private final RoutedService service;
    private final String manager;

    private RoutedCaches(RoutedService service, String manager) {
        this.service = service;
        this.manager = manager;
    }

    static Object around(CacheManager bean, String name, RoutedService service) {
        ProxyFactory proxy = new ProxyFactory(bean);
        proxy.setProxyTargetClass(true);
        proxy.addAdvice(new RoutedCaches(service, name));
        return proxy.getProxy();
    }

    @Override
    public @Nullable Object invoke(MethodInvocation call) throws Throwable {
        Object answer = call.proceed();
        if (!(answer instanceof Cache real) || !outlivesARun(real)) {
            return answer;
        }
        Cache ours = new NodeCache(real.getName(), manager, service);
        // This one holds writes back until the commit, which must stay so.
        return real.getClass().getSimpleName().equals("TransactionAwareCacheDecorator")
                ? real.getClass().getConstructor(Cache.class).newInstance(ours)
                : ours;
    }

    /** A cache in Redis already leads to the run, through its connection factory. */
    private static boolean outlivesARun(Cache cache) {
        Object store = cache.getNativeCache();
        return !(store instanceof NodeCache
                || store instanceof NoOpCache
                || store.getClass().getName().startsWith("org.springframework.data.redis."));
    }
}

package dev.txprops.spring.internal;

import dev.txprops.spring.RedisConnections;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisClusterConnection;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.RedisSentinelConnection;

/** Stands in for a Redis connection factory, and leads to the current run's Redis. */
final class RoutedRedis implements RedisConnectionFactory {
    private final RoutedService service;

    private RoutedRedis(RoutedService service) {
        this.service = service;
    }

    static BeanDefinition definition(RoutedService service) {
        return new RootBeanDefinition(RoutedRedis.class, () -> new RoutedRedis(service));
    }

    private RedisConnectionFactory current() {
        return RedisConnections.of(service.redis());
    }

    @Override
    public RedisConnection getConnection() {
        return current().getConnection();
    }

    @Override
    public RedisClusterConnection getClusterConnection() {
        return current().getClusterConnection();
    }

    @Override
    public RedisSentinelConnection getSentinelConnection() {
        return current().getSentinelConnection();
    }

    @Override
    public boolean getConvertPipelineAndTxResults() {
        return true;
    }

    /** Spring asks every translator about every repository's exceptions; the connections translate their own. */
    @Override
    public @Nullable DataAccessException translateExceptionIfPossible(RuntimeException thrown) {
        return null;
    }
}

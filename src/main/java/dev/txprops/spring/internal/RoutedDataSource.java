package dev.txprops.spring.internal;

import dev.txprops.sim.internal.jdbc.postgres.PostgresTemplate;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;
import org.springframework.transaction.annotation.Isolation;

/** Stands in for the pool. While the context starts it leads to the template of all runs, and then to the current one. */
final class RoutedDataSource extends AbstractDataSource implements AutoCloseable {
    private final RoutedService service;
    private final PostgresTemplate template = PostgresTemplate.open();

    /** The two settings of the pool that change what a transaction does. */
    private final boolean autoCommit;

    private final Isolation isolation;

    private RoutedDataSource(RoutedService service, Environment environment) {
        this.service = service;
        this.autoCommit = Boolean.parseBoolean(setting(environment, "auto-commit", "true"));
        this.isolation = Isolation.valueOf(setting(environment, "transaction-isolation", "DEFAULT")
                .toUpperCase(Locale.ROOT)
                .replace("TRANSACTION_", ""));
        service.useSchema(template);
    }

    private static String setting(Environment environment, String name, String otherwise) {
        return environment
                .getProperty("spring.datasource.hikari." + name, otherwise)
                .strip();
    }

    static BeanDefinition definition(RoutedService service, Environment environment) {
        return new RootBeanDefinition(RoutedDataSource.class, () -> new RoutedDataSource(service, environment));
    }

    /** Whether a bean of this type only passes its work on to another, and so can stay. */
    static boolean isWrapper(@Nullable Class<?> type) {
        return type != null
                && (DelegatingDataSource.class.isAssignableFrom(type)
                        || AbstractRoutingDataSource.class.isAssignableFrom(type));
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = (service.isBeforeRuns() ? template.dataSource() : service.database()).getConnection();
        if (isolation != Isolation.DEFAULT) {
            connection.setTransactionIsolation(isolation.value());
        }
        if (!autoCommit) {
            connection.setAutoCommit(false);
        }
        return connection;
    }

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        return getConnection();
    }

    @Override
    public void close() {
        template.close();
    }
}

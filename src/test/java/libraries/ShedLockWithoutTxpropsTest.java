package libraries;

import static libraries.ShedLockTest.forTenMinutes;
import static libraries.ShedLockTest.provider;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.sim.internal.jdbc.postgres.PlainPostgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import libraries.ShedLockTest.Time;
import net.javacrumbs.shedlock.core.SimpleLock;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The repeated unlock that {@link ShedLockTest} finds, staged by hand with the plain driver and the real clock. */
@Tag("full")
class ShedLockWithoutTxpropsTest {
    @ParameterizedTest
    @CsvSource({"east, true", "north, false"})
    void onlyASecondHolderOfTheSameNameLosesItsLock(String second, boolean lost) throws SQLException {
        try (PlainPostgres server = new PlainPostgres()) {
            DataSource database = server.dataSource();
            new JdbcTemplate(database).execute(ShedLockTest.SCHEMA);
            AtomicBoolean unlocking = new AtomicBoolean();
            DataSource flaky = afterEachCommit(database, () -> {
                if (unlocking.getAndSet(false)) {
                    assertThat(takesTheLock(database, second)).isTrue();
                    throw new SQLException("the commit's answer was lost", "08006");
                }
            });
            SimpleLock first = provider(flaky, Time.OF_THE_DATABASE, "east")
                    .lock(forTenMinutes())
                    .orElseThrow();

            unlocking.set(true);
            first.unlock();

            assertThat(takesTheLock(database, "west")).isEqualTo(lost);
        }
    }

    private static boolean takesTheLock(DataSource database, String host) {
        return provider(database, Time.OF_THE_DATABASE, host)
                .lock(forTenMinutes())
                .isPresent();
    }

    private interface SqlAction {
        void run() throws SQLException;
    }

    private static DataSource afterEachCommit(DataSource database, SqlAction action) {
        return new DelegatingDataSource(database) {
            @Override
            public Connection getConnection() throws SQLException {
                return ProxyFactory.getProxy(Connection.class, around(super.getConnection(), action));
            }
        };
    }

    private static MethodInterceptor around(Connection connection, SqlAction afterCommit) {
        return call -> {
            Object result = call.getMethod().invoke(connection, call.getArguments());
            if (call.getMethod().getName().equals("commit")) {
                afterCommit.run();
            }
            return result;
        };
    }
}

package dev.txprops.lab.internal.lockwindow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import java.sql.Connection;
import org.junit.jupiter.api.Test;
import org.sqlite.SQLiteDataSource;

class PoolTest {
    @Test
    void anEmptyPoolIsBusyUntilAConnectionComesBackRolledBack() throws Exception {
        SQLiteDataSource memory = new SQLiteDataSource();
        memory.setUrl("jdbc:sqlite::memory:");
        Pool pool = new Pool(memory, 1);
        Sql.on(pool).update("CREATE TABLE t (n INT)");
        Connection only = pool.getConnection();
        only.setAutoCommit(false);
        Sql.on(only).update("INSERT INTO t VALUES (1)");

        assertThat(pool.held()).isOne();
        assertThatThrownBy(() -> Sql.on(pool).column("SELECT n FROM t")).isInstanceOf(OutcomeUnknown.class);

        only.close();
        only.close();

        assertThat(pool.held()).isZero();
        assertThat(Sql.on(pool).column("SELECT n FROM t")).isEmpty();
    }
}

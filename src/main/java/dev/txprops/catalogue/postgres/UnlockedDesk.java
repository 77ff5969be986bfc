package dev.txprops.catalogue.postgres;

import dev.txprops.port.Sql;
import javax.sql.DataSource;

/** Takes no lock, and relies on an isolation level. Only SERIALIZABLE is enough. */
final class UnlockedDesk extends LoanDesk {
    private final String level;

    UnlockedDesk(DataSource database, int limit, String level) {
        super(database, limit);
        this.level = level;
    }

    @Override
    void protect(Sql tx, String branch) {
        tx.update("SET TRANSACTION ISOLATION LEVEL " + level);
    }
}

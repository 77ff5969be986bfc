package dev.txprops.catalogue.saga;

import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.IdempotentStep;
import javax.sql.DataSource;

/** Broken: an undo does not record that it has run. */
final class DoubleRefund extends IdempotentStep {
    DoubleRefund(DataSource database, Action action) {
        super(database, action);
    }

    @Override
    public void undo(String saga) {
        if (sql.column("SELECT state FROM steps WHERE saga = ?", saga).contains("done")) {
            action.undo(sql, saga);
        }
    }
}

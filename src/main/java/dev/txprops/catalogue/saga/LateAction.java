package dev.txprops.catalogue.saga;

import dev.txprops.protocol.saga.Action;
import dev.txprops.protocol.saga.IdempotentStep;
import javax.sql.DataSource;

/** Broken: an undo that finds nothing to undo leaves no mark. */
final class LateAction extends IdempotentStep {
    LateAction(DataSource database, Action action) {
        super(database, action);
    }

    @Override
    public void undo(String saga) {
        if (!sql.column("SELECT state FROM steps WHERE saga = ?", saga).isEmpty()) {
            super.undo(saga);
        }
    }
}

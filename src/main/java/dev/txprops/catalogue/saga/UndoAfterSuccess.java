package dev.txprops.catalogue.saga;

import dev.txprops.port.Clock;
import dev.txprops.protocol.saga.Orchestrator;
import dev.txprops.protocol.watch.Outcome;
import java.util.List;
import javax.sql.DataSource;

/** Broken: takes silence for a refusal, so the silent step is left out of the walk back. */
final class UndoAfterSuccess extends Orchestrator {
    UndoAfterSuccess(DataSource log, List<Stage> flow, Clock clock) {
        super(log, flow, clock);
    }

    @Override
    protected Outcome attempt(String saga, int step) {
        return super.attempt(saga, step) == Outcome.DONE ? Outcome.DONE : Outcome.REFUSED;
    }
}

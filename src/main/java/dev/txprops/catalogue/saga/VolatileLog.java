package dev.txprops.catalogue.saga;

import dev.txprops.port.Clock;
import dev.txprops.protocol.saga.Direction;
import dev.txprops.protocol.saga.Orchestrator;
import java.util.List;
import javax.sql.DataSource;

/** Broken: where a saga has got to is known only to the code that is running it. */
final class VolatileLog extends Orchestrator {
    VolatileLog(DataSource log, List<Stage> flow, Clock clock) {
        super(log, flow, clock);
    }

    @Override
    protected void remember(String saga, Direction direction, int step) {}
}

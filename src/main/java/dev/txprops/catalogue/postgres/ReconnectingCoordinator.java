package dev.txprops.catalogue.postgres;

import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.Participant;
import java.util.List;
import javax.sql.DataSource;

/** The same coordinator, with its log on a server. To lose that connection is like a crash, so it recovers as from one. */
final class ReconnectingCoordinator extends Coordinator {
    private final Clock clock;

    ReconnectingCoordinator(DataSource log, List<Participant> participants, Clock clock) {
        super(log, participants, clock);
        this.clock = clock;
    }

    @Override
    public Decision run(String id, List<String> items) {
        try {
            return super.run(id, items);
        } catch (OutcomeUnknown lost) {
            clock.untilAnswered(this::recover);
            throw lost;
        }
    }
}

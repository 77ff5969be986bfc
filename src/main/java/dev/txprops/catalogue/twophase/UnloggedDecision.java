package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.Participant;
import java.util.List;
import javax.sql.DataSource;

/** Broken: announces the decision first and logs it afterwards, so recovery may presume abort for a commit. */
final class UnloggedDecision extends Coordinator {
    UnloggedDecision(DataSource log, List<Participant> participants, Clock clock) {
        super(log, participants, clock);
    }

    @Override
    protected Decision finish(String id, Decision proposal, List<Participant> waiting) {
        announce(id, proposal, waiting);
        log.update("UPDATE log SET decision = ?, finished = 1 WHERE id = ?", proposal, id);
        return proposal;
    }
}

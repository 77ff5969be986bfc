package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Participant;
import java.util.List;
import javax.sql.DataSource;

/** Broken: after a restart it does nothing about the transactions in its log. */
final class NoRecovery extends Coordinator {
    NoRecovery(DataSource log, List<Participant> participants, Clock clock) {
        super(log, participants, clock);
    }

    @Override
    public void recover() {}
}

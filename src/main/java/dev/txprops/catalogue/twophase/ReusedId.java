package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.DurableParticipant;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import java.util.List;
import javax.sql.DataSource;

/** Broken: an aborted id may be used again, which wipes the records that made its old messages harmless. */
final class ReusedId {
    private ReusedId() {}

    static Coordinator coordinator(DataSource database, List<Participant> participants, Clock clock) {
        return new Coordinator(database, participants, clock) {
            @Override
            public Decision run(String id, List<String> items) {
                log.update("DELETE FROM log WHERE id = ? AND decision = 'ABORT' AND finished", id);
                return super.run(id, items);
            }
        };
    }

    static Participant participant(DataSource database, Part part) {
        return new DurableParticipant(database, part) {
            @Override
            public boolean prepare(String id, String item) {
                sql.update("DELETE FROM votes WHERE id = ? AND state = 'no'", id);
                return super.prepare(id, item);
            }
        };
    }
}

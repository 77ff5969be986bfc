package dev.txprops.catalogue.postgres;

import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.PreparedParticipant;
import javax.sql.DataSource;

/** Takes a lost connection for a no vote, although the server may have prepared the transaction. */
final class OrphanedPrepare extends PreparedParticipant {
    OrphanedPrepare(DataSource database, Part part) {
        super(database, part);
    }

    @Override
    public boolean prepare(String id, String item) {
        try {
            return super.prepare(id, item);
        } catch (OutcomeUnknown lost) {
            return false;
        }
    }
}

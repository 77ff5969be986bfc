package dev.txprops.catalogue.twophase;

import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import javax.sql.DataSource;

/** Broken: commits its part as soon as it is asked, so a later no finds nothing left to abort. */
public final class CommitAtOnce implements Participant {
    private final Sql sql;
    private final Part part;

    /** Creates a participant on a database that has the tables of {@code part}. */
    public CommitAtOnce(DataSource database, Part part) {
        this.sql = Sql.on(database);
        this.part = part;
    }

    @Override
    public boolean prepare(String id, String item) {
        boolean allowed = part.allows(sql, item);
        if (allowed) {
            part.apply(sql, id, item);
        }
        return allowed;
    }

    @Override
    public void commit(String id) {}

    @Override
    public void abort(String id) {}
}

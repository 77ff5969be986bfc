package dev.txprops.catalogue.twophase;

import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;

/** Broken: its yes vote is only an open transaction, which a crash rolls back and forgets. */
public final class VolatileParticipant implements Participant {
    private final DataSource database;
    private final Part part;
    private final Map<String, Connection> open = new ConcurrentHashMap<>();

    /** Creates a participant on a database that has the tables of {@code part}. */
    public VolatileParticipant(DataSource database, Part part) {
        this.database = database;
        this.part = part;
    }

    @Override
    public boolean prepare(String id, String item) {
        try {
            Connection connection = database.getConnection();
            if (write(connection, id, item)) {
                open.put(id, connection);
                return true;
            }
            connection.rollback();
            connection.close();
        } catch (SQLException noConnectionLeft) {
            // That is a no.
        }
        return false;
    }

    private boolean write(Connection connection, String id, String item) throws SQLException {
        connection.setAutoCommit(false);
        try {
            boolean allowed = part.allows(Sql.on(connection), item);
            if (allowed) {
                part.apply(Sql.on(connection), id, item);
            }
            return allowed;
        } catch (OutcomeUnknown anotherHoldsTheLock) {
            return false;
        }
    }

    @Override
    public void commit(String id) {
        end(id, true);
    }

    @Override
    public void abort(String id) {
        end(id, false);
    }

    /** Returns the transactions that are held open, each on a connection of its own. */
    public List<String> inDoubt() {
        return open.keySet().stream().sorted().toList();
    }

    private void end(String id, boolean commit) {
        try (Connection connection = open.remove(id)) {
            if (connection == null) {
                return; // Taken for a repeat, and acknowledged. After a crash it is not one.
            }
            if (commit) {
                connection.commit();
            } else {
                connection.rollback();
            }
        } catch (SQLException failure) {
            throw new IllegalStateException(failure);
        }
    }
}

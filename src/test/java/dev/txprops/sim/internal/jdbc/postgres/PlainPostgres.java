package dev.txprops.sim.internal.jdbc.postgres;

import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A server of its own, reached through the driver alone, to confirm a finding without the simulator. */
public final class PlainPostgres implements AutoCloseable {
    private final OwnServer server = OwnServer.start();
    private final String password = UUID.randomUUID().toString();

    /** Makes a role for it, so call this once. */
    public DataSource dataSource() throws SQLException {
        try (PostgresLink admin = server.url().connect("postgres", List.of(), 0)) {
            admin.call("CREATE ROLE plain LOGIN SUPERUSER PASSWORD '" + password + "'");
        }
        return new DriverManagerDataSource("jdbc:postgresql://" + server.url().server + "/postgres", "plain", password);
    }

    @Override
    public void close() {
        server.process().close();
    }
}

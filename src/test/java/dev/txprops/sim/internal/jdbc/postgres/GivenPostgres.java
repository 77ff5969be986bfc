package dev.txprops.sim.internal.jdbc.postgres;

import java.sql.SQLException;
import java.util.List;

/** A server that stands for one of the user's. The role boss is a superuser, and clerk may only make databases. */
public final class GivenPostgres implements AutoCloseable {
    static final String PASSWORD = "hunter2";

    private final OwnServer server = OwnServer.start();
    final PostgresLink admin = server.url().connect("postgres", List.of(), 0);

    public GivenPostgres() throws SQLException {
        admin.call("CREATE ROLE boss LOGIN SUPERUSER PASSWORD '%1$s'; CREATE ROLE clerk LOGIN CREATEDB PASSWORD '%1$s'"
                .formatted(PASSWORD));
    }

    public String url(String role) {
        return "jdbc:postgresql://" + server.url().server + "/postgres?user=" + role + "&password=" + PASSWORD;
    }

    @Override
    public void close() {
        server.process().close();
    }
}

package benchmark;

import dev.txprops.sim.Block;
import dev.txprops.sim.Database;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.jdbc.postgres.GivenPostgres;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * Two borrows of four statements each, which contend for one row: checked, and made one after another by plain JDBC on
 * open connections. Both servers have the same settings, and both sides reset the table with TRUNCATE and INSERT.
 */
public final class PostgresBenchmark {
    private static final int LIMIT = 2;
    private static final String ROWS = "INSERT INTO branch VALUES (1, 0), (2, 0)";
    private static final String SCHEMA = "CREATE TABLE branch (id int PRIMARY KEY, lent int); " + ROWS;

    private PostgresBenchmark() {}

    public static void main(String[] arguments) throws Exception {
        try (GivenPostgres server = new GivenPostgres()) {
            String url = server.url("boss") + "&options=-c%20synchronous_commit=off";
            try (Connection ann = DriverManager.getConnection(url);
                    Connection bob = DriverManager.getConnection(url);
                    Connection owner = DriverManager.getConnection(url);
                    Statement reset = owner.createStatement()) {
                reset.execute(SCHEMA);
                Block plainRun = () -> {
                    borrow(ann);
                    borrow(bob);
                    reset.execute("TRUNCATE branch; " + ROWS);
                };
                SideBySide.print("plain serial JDBC", 1_000, plainRun, PostgresBenchmark::wire);
            }
        }
    }

    private static void wire(World world) {
        Database database = world.node("library").postgres(SCHEMA);
        for (String name : List.of("ann", "bob")) {
            world.actor(name, () -> {
                try (Connection connection = database.getConnection()) {
                    borrow(connection);
                }
            });
        }
        world.eventually(
                "both borrows count",
                () -> database.column("SELECT lent FROM branch WHERE id = 1").equals(List.of("" + LIMIT)));
    }

    private static void borrow(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        if (number(connection, "SELECT sum(lent) FROM branch") >= LIMIT) {
            throw new AssertionError("the limit leaves room for every borrow");
        }
        int lent = number(connection, "SELECT lent FROM branch WHERE id = 1 FOR UPDATE");
        try (PreparedStatement update = connection.prepareStatement("UPDATE branch SET lent = ? WHERE id = 1")) {
            update.setInt(1, lent + 1);
            update.executeUpdate();
        }
        connection.commit();
    }

    private static int number(Connection connection, String query) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query);
                ResultSet row = statement.executeQuery()) {
            row.next();
            return row.getInt(1);
        }
    }
}

package shop;

import javax.sql.DataSource;

public record Till(DataSource database) implements Payments {
    public static final String SCHEMA = "CREATE TABLE charge (id TEXT PRIMARY KEY, cents INTEGER)";

    @Override
    public void charge(String orderId, int cents) {
        Jdbc.update(database, "REPLACE INTO charge VALUES (?, ?)", orderId, cents);
    }

    @Override
    public void refund(String orderId) {
        Jdbc.update(database, "DELETE FROM charge WHERE id = ?", orderId);
    }
}

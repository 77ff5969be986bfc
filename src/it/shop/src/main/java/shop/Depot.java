package shop;

import javax.sql.DataSource;

public record Depot(DataSource database) implements Shipping {
    public static final String SCHEMA = """
            CREATE TABLE parcel (id TEXT PRIMARY KEY, item TEXT);
            CREATE VIEW stock (item) AS VALUES ('tea'), ('jam');
            """;

    @Override
    public boolean ship(String orderId, String item) {
        return Jdbc.update(database, "REPLACE INTO parcel SELECT ?, item FROM stock WHERE item = ?", orderId, item) > 0;
    }
}

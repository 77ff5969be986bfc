package shop;

import java.io.IOException;
import javax.sql.DataSource;

/** The saga: record the order, charge for it, ship it; and refund it if it cannot be shipped. */
public record Checkout(DataSource orders, Payments payments, Shipping shipping) {
    public static final String SCHEMA = "CREATE TABLE orders (id TEXT PRIMARY KEY, state TEXT)";

    public void place(String id, Order order) {
        save(id, "new");
        try {
            payments.charge(id, order.cents());
        } catch (IOException failed) {
            save(id, "cancelled");
            return;
        }
        if (shipUntilAnswered(id, order)) {
            save(id, "shipped");
        } else {
            refundUntilAnswered(id);
            save(id, "cancelled");
        }
    }

    private void save(String id, String state) {
        Jdbc.update(orders, "REPLACE INTO orders VALUES (?, ?)", id, state);
    }

    private boolean shipUntilAnswered(String id, Order order) {
        while (true) {
            try {
                return shipping.ship(id, order.item());
            } catch (IOException unanswered) {
                // Ask again.
            }
        }
    }

    private void refundUntilAnswered(String id) {
        while (true) {
            try {
                payments.refund(id);
                return;
            } catch (IOException unanswered) {
                // Ask again.
            }
        }
    }
}

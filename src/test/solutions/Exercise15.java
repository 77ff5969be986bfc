import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.PayOnce;
import dev.txprops.port.Sql;
import net.jqwik.api.Example;

/** The key is claimed first, in the transaction that charges, and it keeps the answer for every repeat: a no as well. */
class Exercise15 implements PayOnce {
    @Override
    public Cashier cashier(Sql sql) {
        return (key, amount) -> sql.transaction(tx -> {
            if (tx.update("INSERT OR IGNORE INTO payments VALUES (?, 0)", key) == 0) {
                return tx.column("SELECT paid FROM payments WHERE key = ?", key).contains("1");
            }
            int paid = tx.update("UPDATE card SET balance = balance - ? WHERE balance >= ?", amount, amount);
            tx.update("UPDATE payments SET paid = ? WHERE key = ?", paid, key);
            return paid == 1;
        });
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

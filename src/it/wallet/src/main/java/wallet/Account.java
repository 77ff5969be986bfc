package wallet;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

@Entity
public class Account {
    @Id
    private String name;

    private long balance;

    protected Account() {}

    Account(String name, long balance) {
        this.name = name;
        this.balance = balance;
    }

    long balance() {
        return balance;
    }

    void withdraw(long cents) {
        if (cents > balance) {
            throw new IllegalStateException(name + " has only " + balance + " cents");
        }
        balance -= cents;
    }
}

package wallet;

import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Wallet {
    record Paid(String payer, long balance) {}

    private final Accounts accounts;
    private final Payments payments;
    private final ApplicationEventPublisher events;

    Wallet(Accounts accounts, Payments payments, ApplicationEventPublisher events) {
        this.accounts = accounts;
        this.payments = payments;
        this.events = events;
    }

    @Transactional
    public void open(String name, long cents) {
        accounts.save(new Account(name, cents));
    }

    @Transactional
    public void pay(String key, String payer, long cents) {
        Account account = accounts.findByName(payer);
        account.withdraw(cents);
        payments.save(new Payment(key, cents));
        events.publishEvent(new Paid(payer, account.balance()));
    }
}

package wallet;

import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionalEventListener;

@Component
class LowBalanceWarning {
    private final Payments payments;

    LowBalanceWarning(Payments payments) {
        this.payments = payments;
    }

    @Async
    @TransactionalEventListener
    void after(Wallet.Paid paid) {
        if (paid.balance() < 20) {
            LoggerFactory.getLogger(getClass()).warn("{} is low after {} payments", paid.payer(), payments.count());
        }
    }
}

package wallet;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;

@Entity
public class Payment {
    @Id
    @GeneratedValue
    private Long id;

    private UUID reference;
    private String requestKey;
    private long cents;
    private Instant paidAt;

    protected Payment() {}

    Payment(String requestKey, long cents) {
        this.reference = UUID.randomUUID();
        this.requestKey = requestKey;
        this.cents = cents;
        this.paidAt = Instant.now();
    }
}

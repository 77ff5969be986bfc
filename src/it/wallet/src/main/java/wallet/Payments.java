package wallet;

import org.springframework.data.repository.CrudRepository;

interface Payments extends CrudRepository<Payment, Long> {
    boolean existsByRequestKey(String requestKey);
}

package wallet;

import org.springframework.data.repository.CrudRepository;

interface Accounts extends CrudRepository<Account, String> {
    Account findByName(String name);
}

package wallet;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.scheduling.annotation.EnableAsync;

@SpringBootApplication
@EnableAsync
public class WalletApplication {
    public static void main(String[] arguments) {
        SpringApplication.run(WalletApplication.class, arguments);
    }
}

package shop;

import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.ScenarioProvider;
import java.util.List;

public class ShopScenarios implements ScenarioProvider {
    @Override
    public List<Scenario<?>> scenarios() {
        return List.of(CheckoutTest.CHECKOUT);
    }
}

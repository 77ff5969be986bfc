package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.txprops.jqwik.Scenario;
import dev.txprops.sim.*;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.*;
import org.junit.jupiter.api.Test;

class CheckoutTest {
    static final Arbitrary<Order> ORDERS = Combinators.combine(
            Arbitraries.of("tea", "jam", "unicorn"), Arbitraries.integers().between(1, 9999)).as(Order::new);

    static final Scenario<List<Order>> CHECKOUT = Scenario
            .ofList("shop/checkout", Order.class, ORDERS.list().ofMinSize(1).ofMaxSize(3), CheckoutTest::wire)
            .withFaults(Fault.LOST_REQUEST, Fault.LOST_REPLY);

    static void wire(World world, List<Order> orders) {
        Node shop = world.node("shop");
        Node bank = world.node("payments").failingWith(IOException::new);
        Node depot = world.node("shipping").failingWith(IOException::new);
        Database charges = bank.database(Till.SCHEMA);
        Database parcels = depot.database(Depot.SCHEMA);
        Checkout checkout = new Checkout(shop.database(Checkout.SCHEMA),
                bank.serve(Payments.class, () -> new Till(charges)),
                depot.serve(Shipping.class, () -> new Depot(parcels)));
        orders.forEach(order -> shop.actor("buyer", () -> checkout.place(world.ids().next(), order)));
        world.eventually("only what ships is paid for", () -> assertEquals(
                parcels.column("SELECT id FROM parcel ORDER BY id"),
                charges.column("SELECT id FROM charge ORDER BY id"), "paid orders"));
    }

    @Test
    void onlyWhatShipsIsPaidFor() {
        CHECKOUT.check();
    }
}

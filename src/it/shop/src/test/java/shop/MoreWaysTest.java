package shop;

import static shop.CheckoutTest.CHECKOUT;

import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.Search;
import java.nio.file.Path;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class MoreWaysTest {
    @Test
    void aLostReplyLeavesNoCharge() {
        CHECKOUT.replay(Path.of("src/test/resources/lost-reply.json"));
    }

    @Property
    void onlyWhatShipsIsPaidFor(@ForAll("checkouts") Run run) {
        run.check();
    }

    @Provide
    Arbitrary<Run> checkouts() {
        return CHECKOUT.runs();
    }

    @Test
    @EnabledIfSystemProperty(named = "shard", matches = ".+")
    void soak() {
        CHECKOUT.check(Search.random()
                .withSeed(Long.getLong("seed"))
                .withTries(Long.getLong("tries"))
                .withShard(Integer.getInteger("shard"), 4));
    }
}

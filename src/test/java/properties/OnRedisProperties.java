package properties;

import static dev.txprops.catalogue.watch.WatchInvariants.COUNTER_EQUALS_TOLD;

import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

/** The workloads and the four invariants of {@link NoLimitOverrunProperties}, for plain Jedis on a real Redis. */
@Tag("full")
class OnRedisProperties {
    @Property
    void watchKeepsEveryInvariant(@ForAll @RunOf("redis/watch") Run run) {
        run.check();
    }

    /** The script records the job's id, so a client can send it until it hears a reply. */
    @Property
    void aScriptThatKnowsItsJobKeepsEveryInvariant(@ForAll @RunOf("redis/script") Run run) {
        run.check();
    }

    @Property
    @Falsified(invariant = COUNTER_EQUALS_TOLD, steps = 2, faults = 1)
    void anAtomicScriptIsNotSafeToSendAgain(@ForAll @RunOf("redis/resent-script") Run run) {
        run.check(COUNTER_EQUALS_TOLD);
    }
}

package properties;

import static dev.txprops.catalogue.watch.WatchInvariants.COUNTER_EQUALS_TOLD;
import static dev.txprops.catalogue.watch.WatchInvariants.EVERY_JOB_ENDS;
import static dev.txprops.catalogue.watch.WatchInvariants.NO_COUNTER_BELOW_ZERO;
import static dev.txprops.catalogue.watch.WatchInvariants.NO_LIMIT_OVERRUN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.catalogue.watch.Shift;
import dev.txprops.catalogue.watch.WatchScenarios;
import dev.txprops.jqwik.Falsified;
import dev.txprops.jqwik.Run;
import dev.txprops.jqwik.RunOf;
import dev.txprops.jqwik.Scenario;
import dev.txprops.jqwik.Search;
import dev.txprops.port.Command;
import dev.txprops.port.KeyValue;
import dev.txprops.port.KeyValueStore;
import dev.txprops.protocol.watch.Borrower;
import dev.txprops.protocol.watch.Outcome;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Keys;
import java.util.List;
import java.util.function.BiFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.Tag;

/** Under WATCH, no branch ever has more open loans than its limit. */
@Tag("headline")
class NoLimitOverrunProperties {
    record Rush(int limit, int clients) {}

    /** Broken: nothing stops the counter from changing between the check and the write. */
    static class Unwatched extends Borrower {
        Unwatched(KeyValueStore store, long limit) {
            super(store, limit);
        }

        @Override
        protected Outcome tryBorrow(KeyValue redis, String key) {
            return fits(redis.count(key) + 1) ? commit(redis, new Command.Add(key, 1)) : Outcome.REFUSED;
        }
    }

    @Property
    void aRushOfClientsKeepsTheLimit(@ForAll("watching") Run run) {
        run.check();
    }

    @Property
    @Falsified(invariant = "within the limit", steps = 4)
    void butNotWithoutWatch(@ForAll("unwatched") Run run) {
        run.check();
    }

    @Provide
    Arbitrary<Run> watching() {
        return runs("example/watching", Borrower::new);
    }

    @Provide
    Arbitrary<Run> unwatched() {
        return runs("example/unwatched", Unwatched::new);
    }

    /** jqwik generates the rush, and txprops adds an interleaving and up to three faults. */
    private static Arbitrary<Run> runs(String name, BiFunction<KeyValueStore, Integer, Borrower> borrower) {
        Arbitrary<Rush> rushes = Combinators.combine(
                        Arbitraries.integers().between(1, 3),
                        Arbitraries.integers().between(2, 6))
                .as(Rush::new);
        return Scenario.of(name, Rush.class, rushes, (world, rush) -> {
                    Keys redis = world.keys("redis");
                    for (int i = 0; i < rush.clients(); i++) {
                        world.actor(
                                "client",
                                () -> borrower.apply(redis, rush.limit()).borrow("loans"));
                    }
                    world.always(
                            "within the limit",
                            () -> assertThat(redis.count("loans"))
                                    .as("open loans")
                                    .isLessThanOrEqualTo(rush.limit()));
                })
                .withFaults(Fault.CRASH, Fault.LOST_CONNECTION)
                .runs();
    }

    // The rest run the catalogue's scenarios: 2-6 clients with 1-5 borrows or returns each, at 1-3 branches, with
    // pauses that outlast a lease too. Shift has their generator, and WatchInvariants each invariant.

    /** After every command, every counter is at most the limit. */
    @Property
    void watchKeepsTheLimit(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    void noReturnTakesACounterBelowZero(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(NO_COUNTER_BELOW_ZERO);
    }

    /** The counter is borrows minus returns, as reported. A job in flight or unknown may count either way. */
    @Property
    void clientsAreToldTheTruth(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(COUNTER_EQUALS_TOLD);
    }

    /** Conflicts delay a job, but never for ever. */
    @Property
    void everyJobEnds(@ForAll @RunOf("watch/optimistic") Run run) {
        run.check(EVERY_JOB_ENDS);
    }

    /** All four invariants above, for the pessimistic alternative. */
    @Property
    void aLeasedLockGivesTheSameGuarantees(@ForAll @RunOf("watch/lock") Run run) {
        run.check();
    }

    /** A lease that ends between the check of the token and the write is too rare to leave to chance. */
    @Example
    void theLockHoldsInEveryScheduleOfTwoBorrowers() {
        List<Shift.Job> oneBorrow = List.of(new Shift.Job(true, 1));
        Scenario<Shift> lock = WatchScenarios.all().stream()
                .filter(scenario -> scenario.name().equals("watch/lock"))
                .findFirst()
                .orElseThrow()
                .withSmallWorkloads(List.of(new Shift(1, List.of(oneBorrow, oneBorrow))));

        assertThat(lock.check(Search.exhaustive(1)).searchedToTheEnd()).isTrue();
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 2, switches = 0)
    void anAtomicIncrementIsNotEnough(@ForAll @RunOf("watch/blind-increment") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 4, switches = 2)
    void aCheckBeforeTheWriteIsNotEnough(@ForAll @RunOf("watch/check-then-act") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 11, switches = 4)
    void aRetryMustWatchAgain(@ForAll @RunOf("watch/no-rewatch") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 6, switches = 2)
    void theWatchMustComeBeforeTheRead(@ForAll @RunOf("watch/read-before-watch") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 7, faults = 1)
    void aWatchDoesNotSurviveAReconnect(@ForAll @RunOf("watch/silent-reconnect") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 7, faults = 1)
    void aLeaseMustBeCheckedByTheWrite(@ForAll @RunOf("watch/expired-lease") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }

    @Property
    @Falsified(invariant = COUNTER_EQUALS_TOLD, steps = 6, faults = 1)
    void anUnansweredExecMustNotBeRepeated(@ForAll @RunOf("watch/blind-resend") Run run) {
        run.check(COUNTER_EQUALS_TOLD);
    }

    @Property
    @Falsified(invariant = NO_LIMIT_OVERRUN, steps = 11, faults = 1)
    void aLeaseMustNotRestOnTwoClocks(@ForAll @RunOf("watch/skewed-lease") Run run) {
        run.check(NO_LIMIT_OVERRUN);
    }
}

package dev.txprops.exercise.internal.rubric;

import static dev.txprops.exercise.internal.rubric.PrepaidCard.AMOUNTS;
import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.DUPLICATE;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static dev.txprops.sim.Fault.LOST_REPLY;

import dev.txprops.exercise.PayOnce;
import dev.txprops.exercise.PayOnce.Cashier;
import dev.txprops.exercise.internal.rubric.ProtocolRubric.Hurdle;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.List;
import java.util.function.BiConsumer;

/** Exercise 15. */
public final class PayOnceRubric {
    private static final String PAYMENTS = "CREATE TABLE payments (key TEXT PRIMARY KEY, paid INT);";
    private static final List<List<Integer>> FINES = AMOUNTS.stream()
            .filter(amounts -> amounts.stream().allMatch(amount -> amount < 0))
            .toList();

    private PayOnceRubric() {}

    public static Rubric<?> payOnce() {
        return new ProtocolRubric<PayOnce>(answer -> List.of(
                new Hurdle(scenario("with no faults", AMOUNTS, answer, Till::inTurn), 32),
                new Hurdle(
                        scenario("with crashes and lost replies", FINES, answer, Till::retried)
                                .withFaults(CRASH, LOST_REPLY),
                        256),
                new Hurdle(
                        scenario("with repeated and late calls", AMOUNTS, answer, Till::heeded)
                                .withFaults(LOST_REPLY, DUPLICATE, LATE_DELIVERY),
                        512)));
    }

    private static Scenario<?> scenario(
            String setting, List<List<Integer>> workloads, PayOnce answer, BiConsumer<Till, List<Integer>> clients) {
        return PrepaidCard.scenario(
                "your cashier " + setting,
                workloads,
                (world, amounts) -> clients.accept(new Till(world, answer), amounts));
    }

    /** The learner's cashier on a node, and three kinds of client. Top-ups go straight to the table. */
    private static final class Till {
        private final World world;
        private final Database database;
        private final Cashier cashier;
        private final History<Integer> applied;

        Till(World world, PayOnce answer) {
            this.world = world;
            Node node = world.node("cashier");
            database = node.sqlite(PrepaidCard.TABLE + PAYMENTS);
            cashier = node.serve(Cashier.class, () -> answer.cashier(Sql.on(database)));
            applied = world.history("the member is told of");
        }

        void inTurn(List<Integer> amounts) {
            world.actor("member", () -> {
                for (int i = 0; i < amounts.size(); i++) {
                    heed(i, amounts.get(i));
                }
            });
            PrepaidCard.addsUp(world, database, applied);
            PrepaidCard.inOrder(world, amounts, applied);
        }

        void retried(List<Integer> amounts) {
            for (int i = 0; i < amounts.size(); i++) {
                String key = key(i);
                int amount = -amounts.get(i);
                world.request(key, () -> cashier.pay(key, amount));
            }
            world.retrySafe("payments.*");
        }

        /** {@code retrySafe()} does not compare the answer to a repeat, and these members act on it. */
        void heeded(List<Integer> amounts) {
            for (int i = 0; i < amounts.size(); i++) {
                int place = i;
                world.actor(
                        PrepaidCard.nameOf(amounts.get(i)),
                        () -> world.clock().untilAnswered(() -> heed(place, amounts.get(place))));
            }
            PrepaidCard.addsUp(world, database, applied);
        }

        private void heed(int place, int amount) {
            if (amount > 0) {
                Sql.on(database).update("UPDATE card SET balance = balance + ?", amount);
            }
            if (amount > 0 || cashier.pay(key(place), -amount)) {
                applied.add(amount);
            }
        }

        private static String key(int place) {
            return "fine-" + (place + 1);
        }
    }
}

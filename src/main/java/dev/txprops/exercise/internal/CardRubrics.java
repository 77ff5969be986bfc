package dev.txprops.exercise.internal;

import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.DUPLICATE;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static dev.txprops.sim.Fault.LOST_REPLY;
import static dev.txprops.sim.Invariant.require;

import dev.txprops.exercise.PayOnce;
import dev.txprops.exercise.PayOnce.Cashier;
import dev.txprops.exercise.RaceHunt;
import dev.txprops.exercise.RaceHunt.Card;
import dev.txprops.exercise.internal.ProtocolRubric.Trial;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.search.internal.Failure;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import net.jqwik.api.Arbitraries;

/** Exercises 14 and 15. A workload is a list of amounts: one above zero is a top-up, and one below is a payment. */
final class CardRubrics {
    private static final int START = 10;
    private static final String CARD =
            "CREATE TABLE card (member TEXT PRIMARY KEY, balance INT); INSERT INTO card VALUES ('ann', " + START + ");";
    private static final String PAYMENTS = "CREATE TABLE payments (key TEXT PRIMARY KEY, paid INT);";
    private static final String SERIALIZABLE = "as if one at a time";
    private static final List<List<Integer>> AMOUNTS = List.of(
            List.of(-3),
            List.of(-7, -7),
            List.of(-10, -1),
            List.of(-3, -3),
            List.of(5, 5),
            List.of(-12, 5),
            List.of(5, -7, -8));

    private enum Race {
        NONE("a correct card"),
        IN_TOP_UP("a card with a race in topUp"),
        IN_SPEND("a card with a race in spend");

        private final String description;

        Race(String description) {
            this.description = description;
        }
    }

    private CardRubrics() {}

    static Rubric<RaceHunt> race() {
        return (answer, examiner) -> gradeTest(answer, examiner)
                .andThen(() -> new ProtocolRubric<RaceHunt>(unused -> List.of(
                                new Trial(
                                        scenario(
                                                "your card, one request at a time",
                                                (world, amounts) -> inTurn(world, amounts, answer)),
                                        32),
                                new Trial(
                                        scenario(
                                                "your card, with requests at once",
                                                (world, amounts) -> atOnce(world, amounts, answer)),
                                        256)))
                        .grade(answer, examiner));
    }

    private static Grade gradeTest(RaceHunt answer, Examiner examiner) {
        int tries = 192;
        if (examiner.search(tested(Race.NONE, answer), tries).failure() != null) {
            examiner.mark("WRONG", "rejects " + Race.NONE.description);
            return examiner.conclude(
                    0, "Your test rejects this correct run:", examiner.story(tested(Race.NONE, answer), tries));
        }
        examiner.mark("ok", "accepts " + Race.NONE.description);
        int caught = 0;
        for (Race race : List.of(Race.IN_TOP_UP, Race.IN_SPEND)) {
            Failure failure = examiner.search(tested(race, answer), tries).failure();
            boolean found = failure != null && failure.invariant().equals(SERIALIZABLE);
            examiner.mark(found ? "caught" : "MISSED", race.description);
            caught += found ? 1 : 0;
        }
        return examiner.conclude(
                caught / 2.0,
                "Caught " + caught + " of 2. A race counts when world.serializable() finds it, and that takes requests"
                        + " whose overlap can end as no order of them would.");
    }

    private static Scenario<?> tested(Race race, RaceHunt answer) {
        return Scenario.of(race.description, world -> {
            world.eventually("the run ends", () -> true); // A test with no invariant is a poor answer, not a mistake.
            answer.test(world, card(Sql.on(world.node("database").sqlite(CARD)), race));
        });
    }

    private static Card card(Sql sql, Race race) {
        return new Card() {
            @Override
            public void topUp(int amount) {
                if (race == Race.IN_TOP_UP) {
                    sql.update("UPDATE card SET balance = ?", read() + amount);
                } else {
                    sql.update("UPDATE card SET balance = balance + ?", amount);
                }
            }

            @Override
            public boolean spend(int amount) {
                return race == Race.IN_SPEND
                        ? read() >= amount && sql.update("UPDATE card SET balance = balance - ?", amount) == 1
                        : sql.update("UPDATE card SET balance = balance - ? WHERE balance >= ?", amount, amount) == 1;
            }

            private int read() {
                return Integer.parseInt(sql.column("SELECT balance FROM card").get(0));
            }
        };
    }

    /** A card that does nothing would pass {@code serializable()}. */
    private static void inTurn(World world, List<Integer> amounts, RaceHunt answer) {
        Node node = world.node("server");
        Database database = node.sqlite(CARD);
        History<Integer> applied = world.history("applied");
        node.actor("member", () -> {
            for (int amount : amounts) {
                if (use(answer.card(Sql.on(database)), amount)) {
                    applied.add(amount);
                }
            }
        });
        addsUp(world, database, applied);
        inOrder(world, amounts, applied);
    }

    private static void atOnce(World world, List<Integer> amounts, RaceHunt answer) {
        Database database = world.node("database").sqlite(CARD);
        amounts.forEach(amount -> world.request(nameOf(amount), () -> use(answer.card(Sql.on(database)), amount)));
        world.serializable();
    }

    private static boolean use(Card card, int amount) {
        if (amount < 0) {
            return card.spend(-amount);
        }
        card.topUp(amount);
        return true;
    }

    static Rubric<?> payOnce() {
        return new ProtocolRubric<PayOnce>(answer -> List.of(
                new Trial(
                        scenario(
                                "your cashier with no faults",
                                (world, amounts) -> new Till(world, answer).inTurn(amounts)),
                        32),
                new Trial(
                        scenario(
                                        "your cashier with crashes and lost replies",
                                        (world, amounts) -> new Till(world, answer).retried(amounts))
                                .withFaults(CRASH, LOST_REPLY),
                        256),
                new Trial(
                        scenario(
                                        "your cashier with repeated and late calls",
                                        (world, amounts) -> new Till(world, answer).heeded(amounts))
                                .withFaults(LOST_REPLY, DUPLICATE, LATE_DELIVERY),
                        512)));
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
            database = node.sqlite(CARD + PAYMENTS);
            cashier = node.serve(Cashier.class, () -> answer.cashier(Sql.on(database)));
            applied = world.history("the member is told of");
        }

        void inTurn(List<Integer> amounts) {
            world.actor("member", () -> {
                for (int i = 0; i < amounts.size(); i++) {
                    heed(i, amounts.get(i));
                }
            });
            addsUp(world, database, applied);
            inOrder(world, amounts, applied);
        }

        void retried(List<Integer> amounts) {
            for (int i = 0; i < amounts.size(); i++) {
                String key = key(i);
                int amount = Math.abs(amounts.get(i));
                world.request(key, () -> cashier.pay(key, amount));
            }
            world.retrySafe("payments.*");
        }

        /** {@code retrySafe()} does not compare the answer to a repeat, and these members act on it. */
        void heeded(List<Integer> amounts) {
            for (int i = 0; i < amounts.size(); i++) {
                int place = i;
                world.actor(
                        nameOf(amounts.get(i)),
                        () -> world.clock().untilAnswered(() -> heed(place, amounts.get(place))));
            }
            addsUp(world, database, applied);
        }

        private void heed(int place, int amount) {
            if (amount > 0) {
                card(Sql.on(database), Race.NONE).topUp(amount);
            }
            if (amount > 0 || cashier.pay(key(place), -amount)) {
                applied.add(amount);
            }
        }

        private static String key(int place) {
            return "fine-" + (place + 1);
        }
    }

    private static void addsUp(World world, Database database, History<Integer> applied) {
        world.always(
                "the card is never overdrawn",
                () -> require(balance(database) >= 0, "the balance is %s", balance(database)));
        world.eventually("the balance is what the member was told", () -> {
            int told = applied.entries().stream().reduce(START, Integer::sum);
            require(
                    balance(database) == told,
                    "the balance is %s, but the answers make it %s",
                    balance(database),
                    told);
        });
    }

    private static void inOrder(World world, List<Integer> amounts, History<Integer> applied) {
        List<Integer> affordable = new ArrayList<>();
        for (int amount : amounts) {
            if (affordable.stream().reduce(START, Integer::sum) + amount >= 0) {
                affordable.add(amount);
            }
        }
        world.eventually(
                "only a low balance refuses",
                () -> require(
                        applied.entries().equals(affordable),
                        "%s went through, not %s",
                        applied.entries(),
                        affordable));
    }

    private static int balance(Database database) {
        return Integer.parseInt(database.column("SELECT balance FROM card").get(0));
    }

    private static String nameOf(int amount) {
        return amount > 0 ? "adds " + amount : "pays " + -amount;
    }

    private static Scenario<?> scenario(String name, BiConsumer<World, List<Integer>> wiring) {
        return Scenario.ofList(name, Integer.class, Arbitraries.of(AMOUNTS), wiring)
                .withSmallWorkloads(AMOUNTS.subList(0, 2));
    }
}

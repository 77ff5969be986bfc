package dev.txprops.exercise.internal.rubric;

import dev.txprops.exercise.RaceHunt;
import dev.txprops.exercise.RaceHunt.Card;
import dev.txprops.exercise.internal.rubric.ProtocolRubric.Hurdle;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.search.internal.Failure;
import dev.txprops.sim.Database;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.List;

/** Exercise 14: first the learner's test on cards with and without a race, then the learner's card. */
public final class RaceHuntRubric implements Rubric<RaceHunt> {
    private static final String SERIALIZABLE = "as if one at a time";

    private enum Race {
        NONE("a correct card"),
        IN_TOP_UP("a card with a race in topUp"),
        IN_SPEND("a card with a race in spend");

        private final String description;

        Race(String description) {
            this.description = description;
        }
    }

    @Override
    public Grade grade(RaceHunt answer, Examiner examiner) {
        return examiner.inTwoParts(
                gradeTest(answer, examiner),
                () -> new ProtocolRubric<>(RaceHuntRubric::hurdles).grade(answer, examiner));
    }

    private static List<Hurdle> hurdles(RaceHunt answer) {
        Scenario<?> inTurn = PrepaidCard.scenario(
                "your card, one request at a time",
                PrepaidCard.AMOUNTS,
                (world, amounts) -> inTurn(world, amounts, answer));
        Scenario<?> atOnce = PrepaidCard.scenario(
                "your card, with requests at once",
                PrepaidCard.AMOUNTS,
                (world, amounts) -> atOnce(world, amounts, answer));
        return List.of(new Hurdle(inTurn, 32), new Hurdle(atOnce, 256));
    }

    private static Grade gradeTest(RaceHunt answer, Examiner examiner) {
        int tries = 192;
        List<Race> races = List.of(Race.IN_TOP_UP, Race.IN_SPEND);
        List<Race> caught = races.stream()
                .filter(race -> {
                    Failure failure =
                            examiner.search(tested(race, answer), tries).failure();
                    return failure != null && failure.invariant().equals(SERIALIZABLE);
                })
                .toList();
        // The correct card comes last, so a test that merely starts to fail after some runs rejects it.
        if (examiner.search(tested(Race.NONE, answer), tries).failure() != null) {
            examiner.mark("WRONG", "rejects " + Race.NONE.description);
            return examiner.conclude(
                    0, "Your test rejects this correct run:", examiner.story(tested(Race.NONE, answer), tries));
        }
        examiner.mark("ok", "accepts " + Race.NONE.description);
        races.forEach(race -> examiner.mark(caught.contains(race) ? "caught" : "MISSED", race.description));
        return examiner.conclude(
                caught.size() / 2.0,
                "Caught " + caught.size()
                        + " of 2. A race counts when world.serializable() finds it, and that takes requests"
                        + " whose overlap can end as no order of them would.");
    }

    private static Scenario<?> tested(Race race, RaceHunt answer) {
        return Scenario.of(race.description, world -> {
            world.eventually("the run ends", () -> true); // A test with no invariant is a poor answer, not a mistake.
            answer.test(world, card(Sql.on(world.node("database").sqlite(PrepaidCard.TABLE)), race));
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
        Database database = node.sqlite(PrepaidCard.TABLE);
        History<Integer> applied = world.history("applied");
        node.actor("member", () -> {
            for (int amount : amounts) {
                if (use(answer.card(Sql.on(database)), amount)) {
                    applied.add(amount);
                }
            }
        });
        PrepaidCard.addsUp(world, database, applied);
        PrepaidCard.inOrder(world, amounts, applied);
    }

    private static void atOnce(World world, List<Integer> amounts, RaceHunt answer) {
        Database database = world.node("database").sqlite(PrepaidCard.TABLE);
        amounts.forEach(amount ->
                world.request(PrepaidCard.nameOf(amount), () -> use(answer.card(Sql.on(database)), amount)));
        world.serializable();
    }

    private static boolean use(Card card, int amount) {
        if (amount < 0) {
            return card.spend(-amount);
        }
        card.topUp(amount);
        return true;
    }
}

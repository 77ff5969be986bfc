import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.RaceHunt;
import dev.txprops.port.Sql;
import dev.txprops.sim.World;
import net.jqwik.api.Example;

/** A top-up can erase another write, and two payments can both fit the same balance. One statement does each job whole. */
class Exercise14 implements RaceHunt {
    @Override
    public void test(World world, Card card) {
        world.request("ann", () -> card.spend(8));
        world.request("bob", () -> card.spend(8));
        world.request("cat", () -> card.topUp(1));
        world.serializable();
    }

    @Override
    public Card card(Sql sql) {
        return new Card() {
            @Override
            public void topUp(int amount) {
                sql.update("UPDATE card SET balance = balance + ?", amount);
            }

            @Override
            public boolean spend(int amount) {
                return sql.update("UPDATE card SET balance = balance - ? WHERE balance >= ?", amount, amount) == 1;
            }
        };
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

import static org.assertj.core.api.Assertions.assertThat;

import dev.txprops.exercise.Exercise;
import dev.txprops.exercise.TryConfirmCancel;
import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.sim.World;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Example;

/** The desk notes what to do after a crash before it acts, and each branch remembers the fate of every order. */
class Exercise12 implements TryConfirmCancel {
    @Override
    public Branch branch(Sql sql) {
        return new Branch() {
            @Override
            public boolean tryHold(String order) {
                return sql.transaction(tx -> {
                    if (tx.update("INSERT OR IGNORE INTO notes VALUES (?, 'closed')", order) == 1
                            && tx.update("UPDATE shelf SET free = free - 1, held = held + 1 WHERE free > 0") == 1) {
                        tx.update("UPDATE notes SET state = 'held' WHERE id = ?", order);
                    }
                    return !tx.column("SELECT state FROM notes WHERE id = ?", order)
                            .contains("closed");
                });
            }

            @Override
            public void confirm(String order) {
                sql.atomically(tx -> {
                    if (tx.update("UPDATE notes SET state = 'lent' WHERE id = ? AND state = 'held'", order) == 1) {
                        tx.update("UPDATE shelf SET held = held - 1");
                        tx.update("INSERT INTO loans VALUES (?)", order);
                    }
                });
            }

            @Override
            public void cancel(String order) {
                sql.atomically(tx -> {
                    if (tx.update("DELETE FROM notes WHERE id = ? AND state = 'held'", order) == 1) {
                        tx.update("UPDATE shelf SET free = free + 1, held = held - 1");
                    }
                    // The mark makes a late tryHold refuse.
                    tx.update("INSERT OR IGNORE INTO notes VALUES (?, 'closed')", order);
                });
            }
        };
    }

    @Override
    public Desk desk(Sql sql, List<Branch> branches, Clock clock) {
        return new Desk() {
            @Override
            public boolean place(String order) {
                sql.update("INSERT INTO notes VALUES (?, 'cancel')", order);
                if (holdsEverywhere(order)) {
                    sql.update("UPDATE notes SET state = 'confirm' WHERE id = ?", order);
                }
                return finish(order);
            }

            @Override
            public void recover() {
                sql.column("SELECT id FROM notes").forEach(this::finish);
            }

            private boolean holdsEverywhere(String order) {
                try {
                    return branches.stream().allMatch(branch -> branch.tryHold(order));
                } catch (OutcomeUnknown silence) {
                    return false;
                }
            }

            private boolean finish(String order) {
                boolean confirm = sql.column("SELECT state FROM notes WHERE id = ?", order)
                        .contains("confirm");
                for (Branch branch : branches) {
                    clock.untilAnswered(confirm ? () -> branch.confirm(order) : () -> branch.cancel(order));
                }
                sql.update("DELETE FROM notes WHERE id = ?", order);
                return confirm;
            }
        };
    }

    @Override
    public void invariants(World world, Town town) {
        for (Shelf shelf : town.shelves()) {
            world.always("copies add up", () -> {
                int free = shelf.free();
                int held = shelf.held();
                assertThat(Math.min(free, held))
                        .as("the lesser of free and held")
                        .isNotNegative();
                assertThat(free + held + shelf.loans().size()).as("the copies").isEqualTo(shelf.copies());
            });
            world.eventually(
                    "no copy stays held",
                    () -> assertThat(shelf.held()).as(shelf.name()).isZero());
        }
        for (String order : town.orders()) {
            world.eventually("all or nothing, as told", () -> {
                List<Integer> loans = town.shelves().stream()
                        .map(shelf -> Collections.frequency(shelf.loans(), order))
                        .toList();
                boolean all = loans.stream().allMatch(count -> count == 1);
                if (!all) {
                    assertThat(loans).as("the loans of %s", order).containsOnly(0);
                }
                List<String> misled = (all ? town.refused() : town.granted()).entries();
                assertThat(misled).as("the orders that the desk lied about").doesNotContain(order);
            });
        }
    }

    @Example
    void grade() {
        Exercise.grade(this);
    }
}

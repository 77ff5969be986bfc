package dev.txprops.exercise.internal.rubric;

import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.DUPLICATE;
import static dev.txprops.sim.Fault.LATE_DELIVERY;
import static dev.txprops.sim.Fault.LOST_REPLY;
import static dev.txprops.sim.Fault.LOST_REQUEST;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Fault.PARTITION;
import static dev.txprops.sim.Invariant.require;

import dev.txprops.exercise.TryConfirmCancel;
import dev.txprops.exercise.TryConfirmCancel.Branch;
import dev.txprops.exercise.TryConfirmCancel.Desk;
import dev.txprops.exercise.TryConfirmCancel.Shelf;
import dev.txprops.exercise.TryConfirmCancel.Town;
import dev.txprops.exercise.internal.rubric.InvariantsRubric.When;
import dev.txprops.exercise.internal.rubric.ProtocolRubric.Hurdle;
import dev.txprops.io.internal.PlainText;
import dev.txprops.port.Sql;
import dev.txprops.sim.Fault;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Exercise 12: first the learner's protocol under trusted invariants, then the learner's invariants on sabotaged copies of it. */
public final class TryConfirmCancelRubric implements Rubric<TryConfirmCancel> {
    private static final String ADD_UP = "copies add up";
    private static final String NONE_HELD = "no copy stays held";
    private static final String ALL_OR_NOTHING = "all or nothing";
    private static final String TRUTH = "the desk tells the truth";
    private static final List<String> CLAIMS = List.of(ADD_UP, NONE_HELD, ALL_OR_NOTHING, TRUTH);

    /** A long outage lasts a sixth of the step limit or more, and an attempt takes a step to call and one to sleep. */
    private static final int OUTLASTS_A_THOUSAND_ATTEMPTS = 13_000;

    private static final String NOTES = "CREATE TABLE notes (id TEXT PRIMARY KEY, state TEXT);";
    private static final String BRANCH = NOTES
            + "CREATE TABLE loans (id TEXT); CREATE TABLE shelf (free INT, held INT); INSERT INTO shelf VALUES (%s, 0);";
    private static final List<Demand> DEMANDS = List.of(
            new Demand(1, List.of(1, 1)),
            new Demand(1, List.of(1, 0)),
            new Demand(1, List.of(0, 1)),
            new Demand(2, List.of(2, 1)),
            new Demand(2, List.of(2, 2)));

    /** The workload: orders that all start at once, and the copies at each branch. */
    record Demand(int orders, List<Integer> copies) {
        @Override
        public String toString() {
            return PlainText.count(orders, "order") + "; the branches have " + copies + " copies";
        }
    }

    private enum Sabotage {
        // Under this name it gets the very runs that it has passed already.
        NONE("your protocol on a bad network, with crashes"),
        KEEPS_HOLDS("a branch that ignores cancel"),
        // If the clerk heard "granted", the claim about answers would catch this one too.
        DROPS_LOANS("a branch that cancels when told to confirm, after the clerk has left"),
        MINTS_COPIES("a branch that shows a copy too many while it holds one"),
        OVERDRAWS("a branch that holds one copy more than it has, for a moment"),
        ALWAYS_YES("a desk that says yes whatever happened"),
        ALWAYS_NO("a desk that says no whatever happened");

        private final String description;

        Sabotage(String description) {
            this.description = description;
        }
    }

    @Override
    public Grade grade(TryConfirmCancel answer, Examiner examiner) {
        Fault[] all = {CRASH, LOST_REQUEST, LOST_REPLY, DUPLICATE, LATE_DELIVERY};
        List<Hurdle> hurdles = List.of(
                new Hurdle(
                        variant("your protocol with no faults", answer, Sabotage.NONE)
                                .scenario((world, town) -> {
                                    trusted(world, town);
                                    lends(world, town);
                                }),
                        64),
                new Hurdle(
                        variant("your protocol with crashes", answer, Sabotage.NONE, CRASH)
                                .scenario(TryConfirmCancelRubric::trusted),
                        128),
                new Hurdle(
                        variant("your protocol with outages and partitions", answer, Sabotage.NONE, OUTAGE, PARTITION)
                                .scenario(TryConfirmCancelRubric::trusted)
                                .withMaxFaults(1)
                                .withStepLimit(OUTLASTS_A_THOUSAND_ATTEMPTS),
                        128),
                new Hurdle(
                        variant(Sabotage.NONE.description, answer, Sabotage.NONE, all)
                                .scenario(TryConfirmCancelRubric::trusted),
                        640));
        Grade protocol = new ProtocolRubric<TryConfirmCancel>(unused -> hurdles).grade(answer, examiner);
        return examiner.inTwoParts(protocol, () -> gradeInvariants(answer, examiner, all));
    }

    private static Grade gradeInvariants(TryConfirmCancel answer, Examiner examiner, Fault[] all) {
        List<Variant<?, Town>> sabotaged = Stream.of(Sabotage.values())
                .filter(sabotage -> sabotage != Sabotage.NONE)
                .<Variant<?, Town>>map(sabotage -> variant(sabotage.description, answer, sabotage))
                .toList();
        return new InvariantsRubric<>(
                        TryConfirmCancelRubric::trusted,
                        CLAIMS,
                        When.AT_ANY_STEP,
                        64,
                        variant(Sabotage.NONE.description, answer, Sabotage.NONE, all),
                        sabotaged)
                .grade(answer, examiner);
    }

    private static void trusted(World world, Town town) {
        for (Shelf shelf : town.shelves()) {
            world.always(ADD_UP, () -> {
                int free = shelf.free();
                int held = shelf.held();
                int lent = shelf.loans().size();
                require(
                        free >= 0 && held >= 0 && free + held + lent == shelf.copies(),
                        "%s began with %s, and has %s free, %s held and %s lent",
                        shelf.name(),
                        shelf.copies(),
                        free,
                        held,
                        lent);
            });
            world.eventually(
                    NONE_HELD, () -> require(shelf.held() == 0, "%s still holds %s", shelf.name(), shelf.held()));
        }
        for (String order : town.orders()) {
            Supplier<List<Integer>> loans = () -> town.shelves().stream()
                    .map(shelf -> Collections.frequency(shelf.loans(), order))
                    .toList();
            IntPredicate everywhere = count -> loans.get().stream().allMatch(each -> each == count);
            world.eventually(
                    ALL_OR_NOTHING,
                    () -> require(
                            everywhere.test(0) || everywhere.test(1),
                            "%s has %s loans at the branches",
                            order,
                            loans.get()));
            world.eventually(TRUTH, () -> {
                require(
                        !town.granted().entries().contains(order) || everywhere.test(1),
                        "%s was granted, but has %s loans",
                        order,
                        loans.get());
                require(
                        !town.refused().entries().contains(order) || everywhere.test(0),
                        "%s was refused, but has %s loans",
                        order,
                        loans.get());
            });
        }
    }

    private static void lends(World world, Town town) {
        world.eventually(
                "orders are granted when there is enough for all",
                () -> require(
                        town.shelves().stream()
                                        .anyMatch(shelf ->
                                                shelf.copies() < town.orders().size())
                                || town.refused().entries().isEmpty(),
                        "the desk refused %s",
                        town.refused().entries()));
        world.sometimes("a copy is held", () -> town.shelves().stream().anyMatch(shelf -> shelf.held() > 0));
    }

    private static Variant<Demand, Town> variant(
            String name, TryConfirmCancel answer, Sabotage sabotage, Fault... faults) {
        return new Variant<>(name, DEMANDS, (world, demand) -> wire(world, demand, answer, sabotage), faults);
    }

    private static Town wire(World world, Demand demand, TryConfirmCancel answer, Sabotage sabotage) {
        List<Shelf> shelves = new ArrayList<>();
        List<Branch> branches = new ArrayList<>();
        for (int copies : demand.copies) {
            Node node = world.node("branch-" + (shelves.size() + 1));
            Shelf shelf = new Shelf(node.name(), copies, node.sqlite(BRANCH.formatted(copies)));
            Sql sql = Sql.on(shelf.database());
            // With every branch dropping its loans, all or nothing would still hold.
            Sabotage here = sabotage == Sabotage.DROPS_LOANS && shelves.isEmpty() ? Sabotage.NONE : sabotage;
            branches.add(node.serve(Branch.class, () -> new Saboteur(answer.branch(sql), sql, here)));
            shelves.add(shelf);
        }
        Node node = world.node("desk");
        Sql log = Sql.on(node.sqlite(NOTES));
        Supplier<Desk> desk = node.memory(() -> answer.desk(log, List.copyOf(branches), world.clock()));
        node.onRestart("recovery", () -> desk.get().recover());
        Town town = new Town(
                IntStream.rangeClosed(1, demand.orders)
                        .mapToObj(number -> "order-" + number)
                        .toList(),
                List.copyOf(shelves),
                world.history("granted"),
                world.history("refused"));
        for (String order : town.orders()) {
            node.actor(order.replace("order", "clerk"), () -> {
                boolean granted =
                        (desk.get().place(order) || sabotage == Sabotage.ALWAYS_YES) && sabotage != Sabotage.ALWAYS_NO;
                if (sabotage != Sabotage.DROPS_LOANS) {
                    (granted ? town.granted() : town.refused()).add(order);
                }
            });
        }
        return town;
    }

    private record Saboteur(Branch real, Sql sql, Sabotage sabotage) implements Branch {
        @Override
        public boolean tryHold(String order) {
            boolean held = real.tryHold(order);
            if (held && sabotage == Sabotage.MINTS_COPIES) {
                sql.update("UPDATE shelf SET held = held + 1");
                sql.update("UPDATE shelf SET held = held - 1");
            } else if (!held && sabotage == Sabotage.OVERDRAWS) {
                sql.update("UPDATE shelf SET free = free - 1, held = held + 1");
                sql.update("UPDATE shelf SET free = free + 1, held = held - 1");
            }
            return held;
        }

        @Override
        public void confirm(String order) {
            if (sabotage == Sabotage.DROPS_LOANS) {
                real.cancel(order);
            } else {
                real.confirm(order);
            }
        }

        @Override
        public void cancel(String order) {
            if (sabotage != Sabotage.KEEPS_HOLDS) {
                real.cancel(order);
            }
        }
    }
}

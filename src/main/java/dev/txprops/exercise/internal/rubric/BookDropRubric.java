package dev.txprops.exercise.internal.rubric;

import static dev.txprops.sim.Fault.CRASH;
import static dev.txprops.sim.Fault.OUTAGE;
import static dev.txprops.sim.Invariant.require;

import dev.txprops.exercise.BookDrop;
import dev.txprops.exercise.BookDrop.Slot;
import dev.txprops.exercise.BookDrop.Stacks;
import dev.txprops.exercise.internal.rubric.ProtocolRubric.Hurdle;
import dev.txprops.jqwik.Scenario;
import dev.txprops.port.Sql;
import dev.txprops.sim.Database;
import dev.txprops.sim.Fault;
import dev.txprops.sim.History;
import dev.txprops.sim.Node;
import dev.txprops.sim.World;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;

/** Exercise 13. */
public final class BookDropRubric {
    private static final List<List<String>> BOOKS = List.of(List.of("emma"), List.of("emma", "dune"));
    private static final List<Fault> NONE = List.of();

    private BookDropRubric() {}

    public static Rubric<?> outage() {
        return new ProtocolRubric<BookDrop>(answer -> List.of(
                new Hurdle(scenario("your slot with no faults", answer, NONE, NONE), 32),
                new Hurdle(scenario("your slot with the catalog's outages", answer, NONE, List.of(OUTAGE)), 192),
                new Hurdle(
                        scenario("your slot with its own crashes too", answer, List.of(CRASH), List.of(OUTAGE)), 320)));
    }

    private static Scenario<?> scenario(String name, BookDrop answer, List<Fault> atTheSlot, List<Fault> atTheCatalog) {
        return Scenario.ofList(name, String.class, Arbitraries.of(BOOKS), (world, books) -> {
                    Node slot = world.node("slot").withFaults(atTheSlot.toArray(Fault[]::new));
                    Node catalog = world.node("catalog").withFaults(atTheCatalog.toArray(Fault[]::new));
                    wire(world, books, answer, slot, catalog);
                })
                .withSmallWorkloads(BOOKS.subList(0, 1));
    }

    private static void wire(World world, List<String> books, BookDrop answer, Node node, Node catalog) {
        Database shelf = catalog.sqlite("CREATE TABLE shelf (book TEXT PRIMARY KEY)");
        Stacks stacks = catalog.serve(
                Stacks.class, () -> book -> Sql.on(shelf).update("INSERT OR IGNORE INTO shelf VALUES (?)", book));
        Database database = node.sqlite("CREATE TABLE returned (book TEXT); CREATE TABLE outbox (book TEXT)");
        Supplier<Slot> slot = node.memory(() -> answer.slot(Sql.on(database), stacks, world.clock()));
        node.background("relay", () -> slot.get().relay());
        History<String> thanked = world.history("a member is thanked for");
        History<Long> waits = world.history("milliseconds waited");
        for (String book : books) {
            node.actor("member", () -> {
                long began = world.wallClock().millis();
                slot.get().takeBack(book);
                thanked.add(book);
                long waited = world.wallClock().millis() - began;
                if (waited > 5_000) {
                    waits.add(waited);
                }
            });
            world.eventually("a returned book reaches the shelf", () -> {
                boolean returned = database.column("SELECT book FROM returned").contains(book);
                boolean shelved = shelf.column("SELECT book FROM shelf").contains(book);
                require(!returned || shelved, "%s is returned, and the catalog will never hear of it", book);
                require(returned || !shelved, "%s is on the shelf, and was never returned", book);
            });
            world.eventually("every member is served", () -> {
                int rows = Collections.frequency(database.column("SELECT book FROM returned"), book);
                boolean served = thanked.entries().contains(book);
                require(served || node.crashes() > 0, "takeBack failed for %s", book);
                require(rows == 1 || (rows == 0 && !served), "%s has %s rows in returned", book, rows);
            });
        }
        world.always(
                "no member waits for the catalog",
                () -> require(waits.entries().isEmpty(), "takeBack took %s ms", waits.entries()));
    }
}

package dev.txprops.catalogue.lending;

import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Part;
import java.util.function.ToIntFunction;

/**
 * A service's share of a two-phase loan: one more open loan on an item (a book, a member), if it has room.
 *
 * @param capacity how many open loans each item may have
 */
public record Holdings(ToIntFunction<String> capacity) implements Part {
    /** The table of open loans. */
    public static final String SCHEMA = "CREATE TABLE loans (loan TEXT, item TEXT);";

    @Override
    public boolean allows(Sql sql, String item) {
        return sql.column("SELECT loan FROM loans WHERE item = ?", item).size() < capacity.applyAsInt(item);
    }

    @Override
    public void apply(Sql sql, String id, String item) {
        sql.update("INSERT INTO loans VALUES (?, ?)", id, item);
    }
}

package dev.txprops.lab.internal.isolation;

import static dev.txprops.sim.Invariant.require;

import dev.txprops.check.internal.Checker;
import dev.txprops.check.internal.Definition;
import dev.txprops.check.internal.Settings;
import dev.txprops.io.internal.TextTable;
import dev.txprops.jqwik.Scenario;
import dev.txprops.report.internal.Story;
import dev.txprops.search.internal.Failure;
import dev.txprops.search.internal.Progress;
import dev.txprops.search.internal.exhaustive.Exhaustive;
import dev.txprops.sim.Database;
import dev.txprops.sim.Inconclusive;
import dev.txprops.sim.World;
import dev.txprops.sim.internal.Simulator;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tries every schedule of each anomaly's two transactions, at each level. */
public final class Isolation {
    private static final Exhaustive EVERY_SCHEDULE = new Exhaustive(50, 0, Long.MAX_VALUE, false);

    /**
     * One anomaly at one level.
     *
     * @param schedules how many were tried: all that there are, unless one showed the anomaly
     * @param story the shortest that shows it, if it is allowed and a story was asked for
     */
    public record Row(
            String anomaly,
            String name,
            String level,
            boolean allowed,
            long schedules,
            @Nullable String story) {}

    private Isolation() {}

    public static Anomaly anomaly(String code) {
        return pick("anomaly", code, Anomaly.ALL, Anomaly::code);
    }

    public static Level level(String name) {
        return pick("level", name, List.of(Level.values()), Level::toString);
    }

    private static <T> T pick(String what, String wanted, List<T> all, Function<T, String> name) {
        return all.stream()
                .filter(one -> name.apply(one).equalsIgnoreCase(wanted.strip().replaceAll("[ _]+", "-")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("unknown %s \"%s\"; choose from %s"
                        .formatted(what, wanted, all.stream().map(name).collect(Collectors.joining(", ")))));
    }

    public static List<Row> search(List<Anomaly> anomalies, List<Level> levels, boolean withStories) {
        List<Row> rows = new ArrayList<>();
        try (Simulator simulator = new Simulator()) {
            for (Anomaly anomaly : anomalies) {
                levels.forEach(level -> rows.add(search(simulator, anomaly, level, withStories)));
            }
        }
        return rows;
    }

    private static Row search(Simulator simulator, Anomaly anomaly, Level level, boolean withStory) {
        String invariant = "no " + anomaly.name();
        Definition scenario = Definition.of(
                Scenario.of(anomaly.code() + " at " + level, world -> wire(world, anomaly, level, invariant)));
        Exhaustive.Coverage covered = EVERY_SCHEDULE.first(
                simulator, scenario.rules(), scenario.smallWorkloads().get(0), Progress.SILENT);
        Failure failure = covered.failure();
        if (failure == null ? !covered.isComplete() : !failure.invariant().equals(invariant)) {
            throw new Inconclusive("the search for " + scenario.name() + " went wrong: "
                    + (failure == null ? "it did not end" : failure.trace().violation()));
        }
        String story = failure == null || !withStory
                ? null
                : Story.full(
                        Objects.requireNonNull(new Checker(simulator, scenario, Settings.defaults(), Progress.SILENT)
                                .falsified(failure, true)
                                .finding()));
        return new Row(anomaly.code(), anomaly.name(), level.toString(), failure != null, covered.runs(), story);
    }

    private static void wire(World world, Anomaly anomaly, Level level, String invariant) {
        Database database = world.node("bank").postgres(Anomaly.SCHEMA);
        Transaction first = new Transaction(anomaly.first());
        Transaction second = new Transaction(anomaly.second());
        world.actor("T1", () -> first.run(database, level));
        world.actor("T2", () -> second.run(database, level));
        world.eventually(invariant, () -> {
            List<Integer> balances = database.column("SELECT balance FROM account ORDER BY id").stream()
                    .map(Integer::valueOf)
                    .toList();
            Anomaly.Seen seen =
                    new Anomaly.Seen(first.read, second.read, first.committed && second.committed, balances);
            require(!anomaly.shows().test(seen), "%s", seen);
        });
    }

    /** One transaction in one run, and what became of it. */
    private static final class Transaction {
        private static final String ROLLED_BACK_BY_THE_SERVER = "40";

        final List<String> statements;
        final List<Integer> read = new ArrayList<>();
        boolean committed;

        Transaction(List<String> statements) {
            this.statements = statements;
        }

        void run(Database database, Level level) throws SQLException {
            try (Connection connection = database.getConnection()) {
                if (level != Level.NO_TRANSACTION) {
                    connection.setTransactionIsolation(level.jdbc);
                    connection.setAutoCommit(false);
                }
                for (String sql : statements) {
                    execute(connection, sql);
                }
                // This commits.
                connection.setAutoCommit(true);
                committed = !statements.contains("ROLLBACK");
            } catch (SQLException failure) {
                if (!String.valueOf(failure.getSQLState()).startsWith(ROLLED_BACK_BY_THE_SERVER)) {
                    throw failure;
                }
            }
        }

        private void execute(Connection connection, String sql) throws SQLException {
            try (PreparedStatement statement = connection.prepareStatement(sql)) {
                if (sql.contains("?")) {
                    statement.setInt(1, read.get(read.size() - 1));
                }
                if (statement.execute()) {
                    ResultSet row = statement.getResultSet();
                    row.next();
                    read.add(row.getInt(1));
                }
            }
        }
    }

    public static String text(List<Row> rows) {
        List<Row> anomalies =
                rows.stream().filter(row -> row.level.equals(rows.get(0).level)).toList();
        TextTable<Row> table = new TextTable<>(anomalies).words("anomaly", row -> row.anomaly + ": " + row.name);
        rows.stream().map(Row::level).distinct().forEach(level -> table.words(level, row -> cell(rows, row, level)));
        long tried = rows.stream()
                .filter(row -> !row.allowed)
                .mapToLong(Row::schedules)
                .sum();
        List<String> parts = new ArrayList<>(List.of(table.toString()));
        if (tried > 0) {
            parts.add(String.format(
                    Locale.ROOT,
                    "A dash means that no schedule of the two transactions shows it; %,d were tried.",
                    tried));
        }
        rows.stream().map(Row::story).filter(Objects::nonNull).forEach(parts::add);
        return String.join("\n\n", parts);
    }

    private static String cell(List<Row> rows, Row anomaly, String level) {
        return rows.stream()
                        .anyMatch(row -> row.allowed && row.anomaly.equals(anomaly.anomaly) && row.level.equals(level))
                ? "allowed"
                : "-";
    }
}

package dev.txprops.sim.internal.jdbc.postgres;

import dev.txprops.sim.internal.jdbc.Backend;
import dev.txprops.sim.internal.jdbc.RunContext;
import dev.txprops.sim.internal.jdbc.Session;
import dev.txprops.sim.internal.model.State;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One worker's copy of a template, and its connections. */
final class PostgresDatabase implements Backend {
    /** Each TRUNCATE leaves dead rows in the catalogue and files on the disk. Dropping the database frees both. */
    private static final int RUNS_PER_COPY = 500;

    private static final int MOST_REWRITES = 2000;

    /** The SQL does not fit the schema, or the driver lacks a feature. */
    private static final Set<String> MISTAKES = Set.of(
            "0A000", "3F000", "42601", "42702", "42703", "42712", "42725", "42803", "42804", "42809", "42846", "42883",
            "42P01", "42P10", "42P18");

    /** The connection, the server's resources or the server itself failed, which is no fault of the code under test. */
    private static final List<String> BREAKDOWNS = List.of("08", "53", "57P", "58", "XX");

    final PostgresTemplate template;
    final PostgresServer server;
    final Routines routines;

    /** What the schema set for the whole database, each as name=value. */
    final List<String> settings;

    private final Baseline start;
    private final List<PostgresLink> links = new ArrayList<>();
    private final Deque<PostgresLink> idle = new ArrayDeque<>();
    private final Map<String, Rewrite> rewrites = new HashMap<>();
    private String name;
    private PostgresLink owner;
    private int runs;
    private @Nullable PostgresRun run;
    private boolean spoiled;

    PostgresDatabase(PostgresTemplate template, PostgresTemplate.Content content) throws SQLException {
        this.template = template;
        this.server = template.server;
        this.start = content.start();
        this.routines = content.routines();
        this.settings = content.settings();
        this.name = template.copy();
        this.owner = server.connectAsOwner(name, settings);
    }

    @Override
    public String product() {
        return "PostgreSQL";
    }

    String name() {
        return name;
    }

    @Override
    public void startRun(RunContext context) throws SQLException {
        PostgresRun last = run;
        run = null;
        boolean reusable = !spoiled && ++runs < RUNS_PER_COPY;
        spoiled = true;
        if (!reusable || (last != null && !last.undo())) {
            drop();
            name = template.copy();
            owner = server.connectAsOwner(name, settings);
            runs = 0;
        }
        run = new PostgresRun(this, owner, start, context);
    }

    @Override
    public void endRun() {
        spoiled = false;
    }

    @Override
    public Session connect(String lane) throws SQLException {
        PostgresLink link = idle.poll();
        if (link == null) {
            try {
                link = server.connect(name, settings, true);
            } catch (SQLException failure) {
                throw run().context
                        .refuse(String.valueOf(server.unusable(failure).getMessage()));
            }
            links.add(link);
        }
        return run().open(link, lane);
    }

    void giveBack(PostgresLink link) throws SQLException {
        link.wire.tap = Wire.Tap.NONE;
        if (link.driver.isClosed()) {
            links.remove(link);
        } else {
            idle.push(link);
        }
    }

    Rewrite rewrite(String sql) {
        if (rewrites.size() > MOST_REWRITES) {
            rewrites.clear();
        }
        return rewrites.computeIfAbsent(sql, original -> new Rewrite(original, name));
    }

    @Override
    public List<List<@Nullable Object>> query(String sql) throws SQLException {
        return run().query(rewrite(sql));
    }

    @Override
    public void describe(State state) throws SQLException {
        run().describe(state);
    }

    @Override
    public Refusal classify(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        if (state.equals("25006")) {
            return Refusal.READ_ONLY;
        }
        boolean cannotPrepare = state.equals("55000") && String.valueOf(failure).contains("max_prepared_transactions");
        return MISTAKES.contains(state) || cannotPrepare || BREAKDOWNS.stream().anyMatch(state::startsWith)
                ? Refusal.UNSUPPORTED
                : Refusal.ORDINARY;
    }

    /** Goes back to the template, for the next worker. After a run that never ended, its connections cannot. */
    @Override
    public void close() throws SQLException {
        if (spoiled) {
            if (run != null) {
                run.abandon();
            }
            drop();
        }
        template.giveBack(this);
    }

    void drop() throws SQLException {
        for (PostgresLink link : links) {
            link.close();
        }
        links.clear();
        idle.clear();
        rewrites.clear();
        owner.close();
        server.drop(name);
    }

    private PostgresRun run() {
        return Objects.requireNonNull(run);
    }
}

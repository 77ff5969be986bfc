package dev.txprops.protocol.saga;

import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** Runs the steps in order, logs where it is before each move, and walks back when a step fails. */
public class Orchestrator {
    /** The table of the log. It has a row for each saga that has not ended. */
    public static final String SCHEMA = "CREATE TABLE log (saga TEXT PRIMARY KEY, direction TEXT, step INT);";

    private static final int ATTEMPTS = 2;

    /** One place in the flow. An irreversible step can be corrected but not taken back. */
    public record Stage(SagaStep step, boolean irreversible) {}

    /** How a step ended, as far as the orchestrator can tell. */
    protected enum Outcome {
        /** The step happened. */
        DONE,
        /** The step did not happen and never will. */
        REFUSED,
        /** The step may have happened, or may still. */
        UNKNOWN
    }

    private final Sql log;
    private final List<Stage> flow;
    private final Clock clock;

    /** Creates an orchestrator on a database that has {@link #SCHEMA}. */
    public Orchestrator(DataSource log, List<Stage> flow, Clock clock) {
        this.log = Sql.on(log);
        this.flow = List.copyOf(flow);
        this.clock = clock;
    }

    /** Runs a new saga to its end. Returns true if every step is done, and false if it walked back. */
    public boolean run(String saga) {
        return forward(saga, 0);
    }

    /** Resumes every saga that a crash interrupted. Call it on start, before any {@link #run}. */
    public void recover() {
        record Position(String saga, Direction direction, int step) {}
        for (Position at : log.rows(
                "SELECT * FROM log",
                row -> new Position(row.getString(1), Direction.valueOf(row.getString(2)), row.getInt(3)))) {
            switch (at.direction) {
                case FORWARD -> forward(at.saga, at.step);
                case BACK -> back(at.saga, at.step);
            }
        }
    }

    private boolean forward(String saga, int first) {
        for (int step = first; step < flow.size(); step++) {
            remember(saga, Direction.FORWARD, step);
            Outcome outcome = attempt(saga, step);
            if (outcome != Outcome.DONE) {
                back(saga, outcome == Outcome.REFUSED ? step - 1 : step);
                return false;
            }
        }
        forget(saga);
        return true;
    }

    private void back(String saga, int last) {
        remember(saga, Direction.BACK, last);
        for (int step = last; step >= 0; step--) {
            SagaStep done = flow.get(step).step();
            clock.untilAnswered(() -> done.undo(saga));
        }
        forget(saga);
    }

    /** Tries a step twice; or without limit once an irreversible step may have happened, as there is no way back. */
    protected Outcome attempt(String saga, int step) {
        boolean noWayBack = flow.subList(0, step + 1).stream().anyMatch(Stage::irreversible);
        for (int attempt = 0; noWayBack || attempt < ATTEMPTS; attempt++) {
            try {
                return flow.get(step).step().apply(saga) ? Outcome.DONE : Outcome.REFUSED;
            } catch (OutcomeUnknown silence) {
                clock.sleep(Duration.ofMillis(100));
            }
        }
        return Outcome.UNKNOWN;
    }

    /** Logs where {@link #recover} should resume. */
    protected void remember(String saga, Direction direction, int step) {
        log.update("REPLACE INTO log VALUES (?, ?, ?)", saga, direction, step);
    }

    private void forget(String saga) {
        log.update("DELETE FROM log WHERE saga = ?", saga);
    }
}

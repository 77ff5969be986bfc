package dev.txprops.protocol.twophase;

import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import java.util.List;
import javax.sql.DataSource;

/** Collects the votes in turn, logs the decision, and only then announces it. */
public class Coordinator implements Transactions {
    /** The table of the log. */
    public static final String SCHEMA =
            "CREATE TABLE log (id TEXT PRIMARY KEY, decision TEXT, finished INT DEFAULT 0);";

    /** The durable log. */
    protected final Sql log;

    /** Everyone who takes part in every transaction. */
    protected final List<Participant> participants;

    private final Clock clock;

    /** Creates a coordinator on a database that has {@link #SCHEMA}. */
    public Coordinator(DataSource log, List<Participant> participants, Clock clock) {
        this.log = Sql.on(log);
        this.participants = List.copyOf(participants);
        this.clock = clock;
    }

    @Override
    public Decision run(String id, List<String> items) {
        if (log.update("INSERT INTO log VALUES (?, 'UNDECIDED', 0) ON CONFLICT DO NOTHING", id) == 0) {
            return decision(id);
        }
        return vote(id, items);
    }

    /** Round one, which ends by handing its proposal to {@link #finish}. */
    protected Decision vote(String id, List<String> items) {
        for (int asked = 0; asked < participants.size(); asked++) {
            try {
                if (!participants.get(asked).prepare(id, items.get(asked))) {
                    return finish(id, Decision.ABORT, participants.subList(0, asked));
                }
            } catch (OutcomeUnknown silence) {
                // The silent one may have voted yes, so it must hear the decision too.
                return finish(id, Decision.ABORT, participants.subList(0, asked + 1));
            }
        }
        return finish(id, Decision.COMMIT, participants);
    }

    @Override
    public Decision decision(String id) {
        List<String> logged = log.column("SELECT decision FROM log WHERE id = ?", id);
        return logged.isEmpty() ? Decision.UNDECIDED : Decision.valueOf(logged.get(0));
    }

    /** Finishes what a crash interrupted, aborting whatever was not yet decided. Safe beside live transactions. */
    public void recover() {
        for (String id : log.column("SELECT id FROM log WHERE finished = 0")) {
            finish(id, Decision.ABORT, participants);
        }
    }

    /** Round two, for those who may be waiting. Returns the decision, which need not be the proposal. */
    protected Decision finish(String id, Decision proposal, List<Participant> waiting) {
        Decision decision = decide(id, proposal);
        announce(id, decision, waiting);
        log.update("UPDATE log SET finished = 1 WHERE id = ?", id);
        return decision;
    }

    /** The commit point: the first decision to reach the log stands. */
    protected Decision decide(String id, Decision proposal) {
        String first = "UPDATE log SET decision = ? WHERE id = ? AND decision = 'UNDECIDED'";
        return log.update(first, proposal.name(), id) == 1 ? proposal : decision(id);
    }

    /** Returns once each of {@code waiting} has acknowledged the decision. */
    protected void announce(String id, Decision decision, List<Participant> waiting) {
        for (Participant participant : waiting) {
            clock.untilAnswered(
                    decision == Decision.COMMIT ? () -> participant.commit(id) : () -> participant.abort(id));
        }
    }
}

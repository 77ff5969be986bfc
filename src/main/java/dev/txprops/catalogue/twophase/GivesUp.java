package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.protocol.twophase.Coordinator;
import dev.txprops.protocol.twophase.Decision;
import dev.txprops.protocol.twophase.Participant;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** Broken: tells each participant the decision ten times at most, and then counts the transaction as finished. */
final class GivesUp extends Coordinator {
    private static final int ATTEMPTS = 10;

    private final Clock clock;

    GivesUp(DataSource log, List<Participant> participants, Clock clock) {
        super(log, participants, clock);
        this.clock = clock;
    }

    @Override
    protected void announce(String id, Decision decision, List<Participant> waiting) {
        for (Participant participant : waiting) {
            tryAFewTimes(decision == Decision.COMMIT ? () -> participant.commit(id) : () -> participant.abort(id));
        }
    }

    private void tryAFewTimes(Runnable call) {
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            try {
                call.run();
                return;
            } catch (OutcomeUnknown silence) {
                if (attempt < ATTEMPTS) {
                    clock.sleep(Duration.ofMillis(100));
                }
            }
        }
    }
}

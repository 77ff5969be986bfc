package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.Participant;
import dev.txprops.sim.Block;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;

/** Broken: a sweep that aborts what looks abandoned, without first winning the decision in the log. */
record EagerRecovery(DataSource log, List<Participant> participants, Clock clock) implements Block {
    @Override
    public void run() {
        clock.sleep(Duration.ofMillis(500));
        for (String id : Sql.on(log).column("SELECT id FROM log WHERE decision = 'UNDECIDED'")) {
            for (int i = participants.size() - 1; i >= 0; i--) {
                participants.get(i).abort(id);
            }
        }
    }
}

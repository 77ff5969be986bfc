package dev.txprops.catalogue.twophase;

import dev.txprops.port.Clock;
import dev.txprops.port.Sql;
import dev.txprops.sim.Block;
import java.time.Duration;
import javax.sql.DataSource;

/** Broken: a background pass with which a participant takes back a yes vote that has waited too long. */
record TimeoutAbort(DataSource database, Clock clock) implements Block {
    @Override
    public void run() {
        Sql sql = Sql.on(database);
        clock.sleep(Duration.ofMillis(500));
        sql.update("UPDATE votes SET state = 'no' WHERE state = 'yes'");
    }
}

package dev.txprops.lab.internal.lockwindow;

import dev.txprops.catalogue.lending.Holdings;
import dev.txprops.catalogue.twophase.CommitAtOnce;
import dev.txprops.catalogue.twophase.VolatileParticipant;
import dev.txprops.lab.internal.SqliteFiles;
import dev.txprops.port.OutcomeUnknown;
import dev.txprops.port.Sql;
import dev.txprops.protocol.twophase.DurableParticipant;
import dev.txprops.protocol.twophase.Part;
import dev.txprops.protocol.twophase.Participant;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A participant as a process: one of the protocol's participant classes, on a SQLite file behind a pool. */
final class ServiceProcess implements RemoteParticipant {
    private static final String ITEMS = "CREATE TABLE items (item TEXT PRIMARY KEY, views INT DEFAULT 0);";
    private static final Map<String, Integer> LIMITS = Map.of("member 4", 3, "member 5", 3, "member 6", 9);

    /** What is built for one trial. */
    private record Opened(
            DataSource file, Pool pool, Participant participant, Supplier<List<String>> inDoubt, int delayMillis) {}

    private final Path folder;
    private final int service;
    private volatile @Nullable Opened opened;

    private ServiceProcess(Path folder, int service) {
        this.folder = folder;
        this.service = service;
    }

    public static void main(String[] arguments) throws IOException {
        Child.serve(
                RemoteParticipant.class,
                () -> new ServiceProcess(Path.of(arguments[0]), Integer.parseInt(arguments[1])));
    }

    @Override
    public void open(int number, Trial trial) {
        DataSource file = SqliteFiles.open(
                folder.resolve(RemoteParticipant.name(service) + "-" + number + ".db"),
                ITEMS + Holdings.SCHEMA + DurableParticipant.SCHEMA + startingRows());
        Pool pool = new Pool(file, 2);
        Part part = new LockFirst(new Holdings(item -> LIMITS.getOrDefault(item, 1)));
        int delay = service == MEMBERSHIP ? trial.slowMs() : 0;
        if (trial.mode() == Trial.Mode.SEQUENTIAL) {
            opened = new Opened(file, pool, new CommitAtOnce(pool, part), List::of, delay);
        } else if (trial.participant() == Trial.Vote.VOLATILE) {
            VolatileParticipant participant = new VolatileParticipant(pool, part);
            opened = new Opened(file, pool, participant, participant::inDoubt, delay);
        } else {
            DurableParticipant participant = new DurableParticipant(pool, part);
            opened = new Opened(file, pool, participant, participant::inDoubt, delay);
        }
    }

    private String startingRows() {
        return switch (service) {
            case CATALOG -> "INSERT INTO items (item) VALUES ('book 1'), ('book 2'), ('book 3');";
            case MEMBERSHIP -> """
                    INSERT INTO items (item) VALUES ('member 4'), ('member 5'), ('member 6');
                    INSERT INTO loans VALUES ('a', 'member 4'), ('b', 'member 4');
                    INSERT INTO loans VALUES ('c', 'member 5'), ('d', 'member 5'), ('e', 'member 5');
                    """;
            default -> "INSERT INTO items (item) VALUES ('record');";
        };
    }

    @Override
    public boolean prepare(String id, String item) {
        RealTime.sleep(Duration.ofMillis(opened().delayMillis));
        return opened().participant.prepare(id, item);
    }

    @Override
    public void commit(String id) {
        opened().participant.commit(id);
    }

    @Override
    public void abort(String id) {
        opened().participant.abort(id);
    }

    @Override
    public boolean rivalWrite() {
        try {
            Sql.on(opened().pool).update("UPDATE items SET views = views + 1 WHERE item = 'book 2'");
            return true;
        } catch (OutcomeUnknown busy) {
            return false;
        }
    }

    @Override
    public Status status(String loan) {
        Opened now = opened();
        List<String> rows = Sql.on(now.file).column("SELECT item FROM loans WHERE loan = ?", loan);
        return new Status(now.inDoubt.get().size(), now.pool.held(), !rows.isEmpty());
    }

    private Opened opened() {
        return Objects.requireNonNull(opened, "no database is open");
    }

    /**
     * SQLite's SELECT FOR UPDATE. A transaction that reads first gets no busy timeout when it comes to write, so any
     * rival that slipped in between would turn its vote into a no.
     */
    private record LockFirst(Part part) implements Part {
        @Override
        public boolean allows(Sql sql, String item) {
            return sql.update("UPDATE items SET views = views WHERE item = ?", item) == 1 && part.allows(sql, item);
        }

        @Override
        public void apply(Sql sql, String id, String item) {
            part.apply(sql, id, item);
        }
    }
}

package dev.txprops.lab.internal;

import dev.txprops.lab.internal.Contention.Row;
import dev.txprops.lab.internal.Contention.Scheme;
import dev.txprops.lab.internal.Contention.Setup;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** One run of the contention lab: a single-threaded store that serves its ready clients in turn, one a tick. */
class TickModel {
    static final long MOST_TICKS = 20_000_000;

    private static final double BORROW_SHARE = 0.55;
    private static final int COUNTER_BYTES = 64;
    private static final int WATCH_BYTES = 48;
    private static final int LOCK_BYTES = 64;

    private enum Request {
        INCREMENT,
        WATCH,
        LOCK,
        READ,
        SUBMIT,
        WRITE,
        UNLOCK
    }

    private static final class Branch {
        long count = Contention.STARTING_COUNT;
        long writes;
        boolean locked;
    }

    private static final class Client {
        final int number;
        final Branch branch;
        final BitSet borrows = new BitSet();
        Request next;
        int job;
        long writesAtWatch;
        long countRead;
        long thinksUntil;

        Client(int number, Branch branch, Request first) {
            this.number = number;
            this.branch = branch;
            this.next = first;
        }
    }

    private final Setup settings;
    private final List<Client> clients = new ArrayList<>();
    private final RankedSet ready;

    /** Everyone thinks equally long, so the first in is the first out. */
    private final Deque<Client> thinking = new ArrayDeque<>();

    private long tick;
    private long occupiedUntil;
    private int jobsLeft;
    private long conflicts;
    private long overruns;

    TickModel(Setup settings) {
        this.settings = settings;
        this.ready = new RankedSet(settings.clients());
        this.jobsLeft = settings.clients() * settings.jobs();
        Request first = switch (settings.scheme()) {
            case ATOMIC -> Request.INCREMENT;
            case WATCH -> Request.WATCH;
            case LOCK -> Request.LOCK;
        };
        long random = settings.seed();
        for (int number = 0; number < settings.clients(); number++) {
            Branch branch =
                    number < settings.branches() ? new Branch() : clients.get(number % settings.branches()).branch;
            Client client = new Client(number, branch, first);
            for (int job = 0; job < settings.jobs(); job++) {
                random = (random * 1103515245 + 12345) % (1L << 32);
                client.borrows.set(job, random / 0x1p32 < BORROW_SHARE);
            }
            clients.add(client);
            ready.add(number);
        }
    }

    Row run() {
        long blocked = 0;
        long blockedByBlock = 0;
        int turn = 0;
        while (jobsLeft > 0) {
            if (++tick > MOST_TICKS) {
                throw new IllegalArgumentException(
                        "the run needs over %s ticks, the limit; lower --clients, --jobs, --think or --block"
                                .formatted(MOST_TICKS));
            }
            if (!thinking.isEmpty() && thinking.element().thinksUntil <= tick) {
                ready.add(thinking.remove().number);
            }
            if (tick <= occupiedUntil) {
                blocked += ready.size();
                blockedByBlock += ready.size();
            } else if (ready.size() > 0) {
                blocked += ready.size() - 1;
                Client client = clients.get(ready.get(turn++ % ready.size()));
                client.next = serve(client);
                if (client.job == settings.jobs() && client.next != Request.UNLOCK) {
                    ready.remove(client.number);
                }
            }
        }
        long metadata = switch (settings.scheme()) {
            case ATOMIC -> 0;
            case WATCH -> (long) WATCH_BYTES * settings.clients();
            case LOCK -> (long) LOCK_BYTES * settings.branches();
        };
        long total = metadata + (long) COUNTER_BYTES * settings.branches();
        return new Row(settings, tick, conflicts, overruns, blocked, blockedByBlock, metadata, total);
    }

    /** Serves the client's request and returns its next one. */
    private Request serve(Client client) {
        Branch branch = client.branch;
        return switch (client.next) {
            case INCREMENT -> {
                apply(client, true);
                yield Request.INCREMENT;
            }
            case WATCH -> {
                client.writesAtWatch = branch.writes;
                yield Request.READ;
            }
            case LOCK -> {
                boolean taken = branch.locked;
                branch.locked = true;
                yield taken ? Request.LOCK : Request.READ;
            }
            case READ -> {
                client.countRead = branch.count;
                client.thinksUntil = tick + settings.think();
                ready.remove(client.number);
                thinking.add(client);
                yield settings.scheme() == Scheme.WATCH ? Request.SUBMIT : Request.WRITE;
            }
            case SUBMIT -> {
                if (isConflict(branch.writes - client.writesAtWatch)) {
                    conflicts++;
                } else {
                    apply(client, client.countRead < settings.limit());
                    occupiedUntil = tick + settings.block() - 1;
                }
                yield Request.WATCH;
            }
            case WRITE -> {
                apply(client, client.countRead < settings.limit());
                yield Request.UNLOCK;
            }
            case UNLOCK -> {
                branch.locked = false;
                yield Request.LOCK;
            }
        };
    }

    /** The check that EXEC makes. */
    boolean isConflict(long writesSinceWatch) {
        return writesSinceWatch > 0;
    }

    /** Overruns are counted here, at the store, whatever the client believed. A job that changes nothing still writes. */
    private void apply(Client client, boolean mayBorrow) {
        Branch branch = client.branch;
        if (!client.borrows.get(client.job)) {
            branch.count = Math.max(0, branch.count - 1);
        } else if (mayBorrow && branch.count++ >= settings.limit()) {
            overruns++;
        }
        branch.writes++;
        client.job++;
        jobsLeft--;
    }
}

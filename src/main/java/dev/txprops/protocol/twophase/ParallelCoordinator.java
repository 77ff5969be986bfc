package dev.txprops.protocol.twophase;

import dev.txprops.port.Clock;
import dev.txprops.port.OutcomeUnknown;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import javax.sql.DataSource;

/** Asks for all the votes at once, so round one takes as long as the slowest voter and not as long as all of them. */
public class ParallelCoordinator extends Coordinator {
    private final ExecutorService pool;

    /** Creates a coordinator on a database that has {@link #SCHEMA}. Its calls for votes run in {@code pool}. */
    public ParallelCoordinator(DataSource log, List<Participant> participants, Clock clock, ExecutorService pool) {
        super(log, participants, clock);
        this.pool = pool;
    }

    @Override
    protected Decision vote(String id, List<String> items) {
        List<Future<Boolean>> votes = new ArrayList<>();
        for (Participant participant : participants) {
            String item = items.get(votes.size());
            votes.add(pool.submit(() -> participant.prepare(id, item)));
        }
        // The first no decides. An abort may then overtake a prepare, which finds its mark and votes no.
        boolean allYes = votes.stream().allMatch(ParallelCoordinator::isYes);
        return finish(id, allYes ? Decision.COMMIT : Decision.ABORT, participants);
    }

    private static boolean isYes(Future<Boolean> vote) {
        try {
            return vote.get();
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof OutcomeUnknown) {
                return false;
            }
            throw new IllegalStateException(failure.getCause());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
